"""The M² metric: its options, limits and counts."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, repeat
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from gec_hub.core import Edit, InputError, LimitError
from gec_hub.metrics.base import MAX_TOKENS, refuse_long
from gec_hub.metrics.counts import Beta, CountMetric, Counts
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import Checked
from gec_hub.metrics.m2.encoding import EncodedGold, split

BUDGET = 100_000_000
_MAX_NODES = 2_000_000
_BATCH = 96
_THREADS = 2
"""One prepares a batch while the other's is searched. More would only wait for the interpreter."""
_PROPOSED = np.dtype(
    [
        (name, "i4")
        for name in ("position", "candidate", "start", "end", "i", "i_end", "j", "j_end", "credited")
    ]
)


class Matches(NamedTuple):
    """What M² found, for every annotator."""

    matched: Any
    """Whether each of `EncodedGold`'s edits was matched."""
    proposed: Any
    """The proposed edits, a sentence's last one first. One turns tokens [i, i_end) of the source with
    the index `position` into tokens [j, j_end) of its line, and is `credited` if it matched."""
    lines: Sequence[str]


def _fold(tokens: Sequence[str]) -> str:
    """Joined and lower-cased as Python 2 does it, one character at a time."""
    return "".join(map(str.lower, "".join(tokens).replace("\u0130", "i")))


class M2(CountMetric):
    """`budget` limits one sentence's lattice entries, and `total_budget` a file's entries and table cells."""

    name = "m2"
    title = "M²"

    def __init__(
        self,
        gold: Gold,
        *,
        beta: Beta = 0.5,
        max_unchanged_words: Annotated[int, "the most kept words in one edit"] = 2,
        ignore_whitespace_casing: Annotated[bool, "ignore edits of spacing and case"] = False,
        release: Annotated[Literal["3.2", "master"], "the official scorer's release"] = "3.2",
        budget: int = BUDGET,
        total_budget: int | None = None,
    ):
        super().__init__(gold, beta)
        if max_unchanged_words < 0:
            raise InputError("max_unchanged_words must be a whole number, 0 or more")
        self.max_kept, self.release = min(max_unchanged_words, MAX_TOKENS), release
        self.ignore_whitespace_casing = ignore_whitespace_casing
        self.budget, self.total_budget = budget, total_budget
        self.encoded = EncodedGold(gold.blocks)
        self.options |= {
            "release": self.release,
            "max_unchanged_words": max_unchanged_words,
            "ignore_whitespace_casing": self.ignore_whitespace_casing,
            **gold.describe_edits(),
        }

    def statistics(self, checked: Checked) -> Counts:
        encoded, lines = self.encoded, self.gold.tokenize(checked.hypotheses)
        pairs = enumerate(zip(self.gold.tokenized, map(str.strip, lines), strict=True))
        changed = [index for index, (source, line) in pairs if source != line]
        matched = np.zeros(len(encoded.types), np.bool_)
        # Plain integers are joined far faster than records.
        batches = [edits.view(np.int32).copy() for edits in self._search(lines, changed, matched)]
        edits = np.concatenate([np.empty(0, np.int32), *batches]).view(_PROPOSED)
        gold = np.diff(encoded.first_edit)
        proposed = np.bincount(edits["candidate"], minlength=len(gold))
        correct = np.diff(np.concatenate(([0], matched.cumsum()))[encoded.first_edit])
        table = np.stack([correct, proposed - correct, gold - correct], axis=1)
        return Counts(table, encoded.first_candidate, encoded.annotators, Matches(matched, edits, lines))

    def _search(self, lines: Sequence[str], changed: list[int], matched: Any) -> Iterator[Any]:
        """The edits that the changed lines propose, batch by batch."""
        propose = partial(self._propose, lines, matched)
        if self.total_budget is not None:
            spent = 0
            for sentence in changed:  # One at a time, so that the work stops as soon as the budget is spent.
                edits, work = propose([sentence])
                if (spent := spent + work) > self.total_budget:
                    raise LimitError(
                        f"by this line the file has passed the M² limit of {self.total_budget:,} lattice "
                        "entries and cells; look for looping or unrelated lines",
                        line=sentence + 1,
                    )
                yield edits
        elif changed:
            yield propose(changed[:1])[0]  # This loads or compiles the search, before threads share it.
            batches = (changed[first : first + _BATCH] for first in range(1, len(changed), _BATCH))
            with ThreadPoolExecutor(_THREADS) as pool:
                yield from (edits for edits, _ in pool.map(propose, batches))

    def _propose(self, lines: Sequence[str], matched: Any, sentences: list[int]) -> tuple[Any, int]:
        """A batch's proposed edits, and the work that it took. Its matches are marked in `matched`."""
        from gec_hub.metrics.m2.search import credit, propose

        encoded, numbers = self.encoded, np.array(sentences, np.int64)
        words = [split(lines[sentence]) for sentence in sentences]
        n = encoded.spans[numbers, 1] - encoded.spans[numbers, 0]
        m = np.fromiter(map(len, words), np.int64)
        refuse_long(np.maximum(n, m), numbers, "tokens")
        cells = (n + 1) * (m + 1)
        tokens = np.fromiter(map(encoded.vocabulary.get, chain.from_iterable(words), repeat(-1)), np.int32)
        batch = (numbers, tokens, np.concatenate(([0], m.cumsum())))
        candidates = encoded.first_candidate[numbers + 1] - encoded.first_candidate[numbers]
        edits, work = np.empty(candidates @ (n + m), _PROPOSED), np.zeros_like(numbers)
        space = self._workspace(int(n.max()), int(m.max()), int(cells.max()))
        count = propose(
            encoded.arrays, batch, self.max_kept, self.release == "3.2", self.budget, space, work, edits
        )
        if work.max() > self.budget:
            raise LimitError(
                f"scoring this line exactly needs more than {self.budget:,} M² lattice entries. "
                "It loops or is unrelated to its source; repair it, or replace it with the source",
                line=sentences[work.argmax()] + 1,
            )
        edits = edits[:count]
        if self.ignore_whitespace_casing:
            sources = [split(self.gold.tokenized[sentence]) for sentence in sentences]
            differs = [
                _fold(sources[at][i:i_end]) != _fold(words[at][j:j_end])
                for at, _, _, _, i, i_end, j, j_end, _ in edits.tolist()
            ]
            edits = edits[np.array(differs, np.bool_)]
        edits["credited"] = 0
        credit(encoded.arrays, batch, edits, matched)
        edits["position"] = numbers[edits["position"]]
        return edits, int(work.sum() + cells.sum())

    def _workspace(self, n: int, m: int, cells: int) -> tuple[Any, ...]:
        """Room for the worst case. Pages that a sentence does not need are never touched."""
        from gec_hub.metrics.m2.lattice import NODE

        nodes = min(cells, _MAX_NODES)
        insertions = (m + 1) * (m + 12) // 2
        return (
            np.empty((2, cells), np.uint8),
            np.empty((2, 3, max(n, m) + 1), np.int64),
            np.empty(nodes, NODE),
            np.empty(min(nodes * min(self.max_kept, n, m), self.budget + nodes), np.int32),
            np.empty((insertions, 3), np.int32),
            np.empty(min((n + 1) * insertions, self.budget), np.int8),
        )

    def edits(self, checked: Checked, statistics: Counts) -> list[list[tuple[Edit, bool]]]:
        _, proposed, lines = statistics.extra
        words = [split(line) for line in lines]
        counted = proposed[np.isin(proposed["candidate"], self.choose(statistics))][::-1]
        found: list[list[tuple[Edit, bool]]] = [[] for _ in lines]
        for sentence, _, _, _, i, i_end, j, j_end, credited in counted.tolist():
            found[sentence].append((Edit(i, i_end, " ".join(words[sentence][j:j_end])), bool(credited)))
        return found

    def breakdown(self, counts: Counts, chosen: Any) -> dict[str, dict[str, float]]:
        """Recall by the gold's error types. Proposed edits have no type, so there is no precision."""
        if self.gold.categories:
            return super().breakdown(counts, chosen)
        is_chosen = np.zeros(len(counts.table), np.bool_)
        is_chosen[chosen] = True
        counted = np.repeat(is_chosen, np.diff(self.encoded.first_edit))
        kinds = self.encoded.type_numbers
        tally = np.bincount(
            2 * self.encoded.types[counted] + counts.extra.matched[counted], minlength=2 * len(kinds)
        )
        rows = sorted(zip(kinds, tally[1::2].tolist(), tally[::2].tolist(), strict=True))
        return {kind: {"recall": tp / (tp + fn), "tp": tp, "fn": fn} for kind, tp, fn in rows if tp + fn}
