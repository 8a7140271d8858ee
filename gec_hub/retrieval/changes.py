"""Which corrections the corpus suggests at each place of a query, and how strongly.

A change is an original and its correction, wherever it was made. Its evidence in a query is its rate in
the corpus, how much likelier it was beside the query's neighbours, and how well its words fit there.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gec_hub.retrieval.index import BOUNDARY, PAD, Index, Sentences
from gec_hub.retrieval.tables import Array, count_table, counts, key, list_table, lists

LONGEST = 3
"""Originals of more words than this are shown in pairs, but never proposed."""
_CONTEXTS = ((1,), (2,), (1, 2), (0, 1), (2, 3))
"""Sets of neighbours, among two on the left (0, 1) and two on the right (2, 3)."""
_CANDIDATES = {(): 24, (1,): 8, (2,): 8}
_SMOOTHING, _FIT_SMOOTHING = 0.3, 0.5


class Changes(NamedTuple):
    """The corrections' first and last folded words and lengths, and the originals' first words as written."""

    first: Array
    last: Array
    length: Array
    written: Array


class Proposals(NamedTuple):
    """Change `change[k]` would replace the query's words [start[k], end[k])."""

    start: Array
    end: Array
    change: Array
    evidence: Array
    """A row for each kind of evidence, in log odds."""


def _neighbours(words: Array, start: Array, end: Array) -> Array:
    return np.stack([words[start - 2], words[start - 1], words[end], words[end + 1]])


def _original(words: Array, start: Array, end: Array) -> Array:
    own = (
        np.where(start + step < end, words.take(start + step, mode="clip"), BOUNDARY)
        for step in range(LONGEST)
    )
    return key(0, end - start, *own)


def _in_context(what: Array, neighbours: Array, context: Sequence[int]) -> Array:
    return key(sum(1 << side for side in context), what, *neighbours[list(context)])


def statistics(sources: Sentences, targets: Sentences, edits: Array, edit_starts: Array) -> dict[str, Array]:
    """The index's arrays about changes and correct n-grams."""
    pairs = np.repeat(np.arange(len(edit_starts) - 1, dtype=np.int32), np.diff(edit_starts))
    wrong, right = (side.folded[side.codes >> 1] for side in (sources, targets))
    start, end, change = sources.starts[pairs] + edits[:, 0], sources.starts[pairs] + edits[:, 1], edits[:, 4]
    neighbours, original = _neighbours(wrong, start, end), _original(wrong, start, end)
    order, times = change.argsort(kind="stable"), np.bincount(change)
    first = order[times.cumsum() - times]
    new_start, new_end = (targets.starts[pairs[first]] + edits[first, column] for column in (2, 3))
    changes = Changes(
        right[new_start], right[new_end - 1], new_end - new_start, sources.codes[start[first]] >> 1
    )
    return {
        "changes": np.array(changes, np.int32),
        "instances": np.ascontiguousarray(
            np.vstack([pairs, np.arange(len(pairs)), neighbours])[:, order], np.int32
        ),
        "instance_starts": np.append(0, times.cumsum()),
        "candidates": list_table(
            (_in_context(original, neighbours, context), change, limit)
            for context, limit in _CANDIDATES.items()
        ),
        "change_counts": count_table(_in_context(change, neighbours, context) for context in _CONTEXTS),
        "word_counts": np.bincount(right, minlength=sources.folded.max() + 1),
        "ngram_counts": count_table(_ngram_keys(right)),
    }


def _ngram_keys(words: Array) -> Iterator[Array]:
    yield key(2, words[:-1], words[1:])
    yield key(3, words[:-2], words[1:-1], words[2:])


class Proposer:
    def __init__(self, index: Index):
        self.arrays, self.spellings = index.arrays, index.words
        self.changes = Changes(*index.arrays["changes"])
        self.total = len(index.targets.codes)

    def _count(self, *words: Array) -> Array:
        """How often correct sentences have each row of one, two or three words."""
        if len(words) == 1:
            return self.arrays["word_counts"][words[0]].astype(float)
        return counts(self.arrays["ngram_counts"], key(len(words), *words))

    def kept(self, words: Array, start: Array, end: Array) -> Array:
        """How often correct sentences have each span. Past three words, its rarer end stands for it."""
        head, tail = (
            [words.take(start + step, mode="clip") for step in range(3)],
            [words[end - n] for n in (3, 2, 1)],
        )
        choices = [self.total, self._count(head[0]), self._count(*head[:2])]
        return np.choose(
            np.minimum(end - start, 3), [*choices, np.minimum(self._count(*head), self._count(*tail))]
        )

    def _fit(self, around: Array, first: Array, last: Array, empty: Array) -> Array:
        """How much more often than by chance words stand next to their neighbours, in twos and threes."""

        def gain(seen: Array, expected: Array) -> Array:
            return np.log((seen + _FIT_SMOOTHING) / (expected + _FIT_SMOOTHING))

        far_left, left, right, far_right = around
        first, last = np.where(empty, right, first), np.where(empty, left, last)
        before, after = self._count(left, first), self._count(last, right)
        twos = gain(before, self._count(left) * self._count(first) / self.total)
        twos += ~empty * gain(after, self._count(last) * self._count(right) / self.total)
        threes = gain(
            self._count(far_left, left, first), self._count(far_left, left) * before / (self._count(left) + 1)
        )
        threes += gain(
            self._count(last, right, far_right),
            after * self._count(right, far_right) / (self._count(right) + 1),
        )
        single = ~empty & (first == last)
        threes += single * gain(self._count(left, first, right), before * after / (self._count(first) + 1))
        return np.stack([twos, threes])

    def propose(self, padded: Sequence[int], written: Sequence[str]) -> Proposals:
        """`padded` is the query's folded words between PAD marks at each end."""
        words, length = np.array(padded), len(written)
        spans = [(i, i + n) for i in range(length + 1) for n in range(LONGEST + 1) if i + n <= length]
        start, end = np.array(spans).T + PAD
        around, original = _neighbours(words, start, end), _original(words, start, end)
        keys = np.concatenate([_in_context(original, around, context) for context in _CANDIDATES])
        under, change = lists(self.arrays["candidates"], keys)
        span, change = np.divmod(np.unique(under % len(spans) << 32 | change), 1 << 32)
        own = Changes(*(column[change] for column in self.changes))
        fit = self._fit(around[:, span], own.first, own.last, own.length == 0)
        fit -= self._fit(around, words[start], words[end - 1], start == end)[:, span]
        lower = np.array([word[0].islower() for word in (*written, " ")])[start[span] - PAD]
        recased = (start < end)[span] & (
            lower != [self.spellings[word][:1].islower() for word in own.written.tolist()]
        )
        rates = self._rates(words, start, end, span, change)
        evidence = np.vstack([rates, fit, recased, (start == end)[span]])
        return Proposals(start[span] - PAD, end[span] - PAD, change, evidence)

    def _rates(self, words: Array, start: Array, end: Array, span: Array, change: Array) -> Array:
        """The log of each change's rate and count, then its gain in each context."""
        around, starts = _neighbours(words, start, end)[:, span], self.arrays["instance_starts"]
        times = starts[change + 1] - starts[change]
        rate = times / (self.kept(words, start, end)[span] + times + 1)
        rows = [np.log(rate), np.log(times)]
        for context in _CONTEXTS:
            seen = counts(self.arrays["change_counts"], _in_context(change, around, context))
            left, right = sum(side < 2 for side in context), sum(side >= 2 for side in context)
            chances = self.kept(words, start - left, end + right)[span] + seen
            narrower = sum(rows[1 + side] for side in context if side in (1, 2)) if len(context) > 1 else 0
            expected = chances * np.minimum(1, rate * np.exp(narrower))
            rows.append(np.log((seen + _SMOOTHING) / (expected + _SMOOTHING)))
        return np.array(rows)
