"""Correct sentences that share word n-grams with a query."""

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np

from gec_hub.retrieval.index import UNKNOWN, Index, target_bigram, target_term
from gec_hub.retrieval.results import Usage
from gec_hub.retrieval.tables import Array

_LONGEST = 8
_SHORT = 15


def _candidates(index: Index, words: Sequence[int], depth: int) -> Array:
    """From each word on, the n-gram grows until all its pairs are in hand, which include any longer match."""
    bigrams, found = list(map(target_bigram, words, words[1:])), set()
    for start in range(len(bigrams)):
        for end in range(start + 1, min(start + _LONGEST, len(bigrams) + 1)):
            pairs = index.find(bigrams[start:end], depth)
            found.update(pairs)
            if len(pairs) < depth:
                break
    if not found:
        known = (word for word in words if word != UNKNOWN)
        rarest = min(known, key=lambda word: index.arrays["word_counts"][word] or np.inf, default=UNKNOWN)
        found.update(index.find([target_term(rarest)], 10 * depth))
    return np.array(sorted(found), np.int64)


def _runs(text: Array, words: Sequence[int]) -> Array:
    """For each word of the query and of the text, the length of the match that ends at both."""
    runs = (text == np.array(words)[:, None]).astype(np.int16)
    for row in range(1, len(words)):
        runs[row, 1:] *= runs[row - 1, :-1] + 1
    return runs


def _usage(index: Index, pair: int, words: Sequence[int]) -> Usage:
    lengths = _runs(index.targets.joined(np.array([pair]))[0], words).max(0).tolist()
    least = min(2, max(lengths))
    shared = {end - step for end, length in enumerate(lengths) if length >= least for step in range(length)}
    runs = (list(run) for bold, run in groupby(range(len(lengths)), shared.__contains__) if bold)
    return Usage(pair, index.targets.marked(pair, [(run[0], run[-1] + 1) for run in runs]))


def find(
    index: Index, words: Sequence[int], cosines: Callable[[Array], Array], limit: int, varied: bool
) -> list[Usage]:
    """By the longest shared n-gram, and then by cosine.

    With `varied`, each sentence after the first is the one that shows most of the query's word pairs that
    none has shown yet, and short sentences are preferred.
    """
    pairs = _candidates(index, words, 24 if varied else 200)
    if not len(pairs):
        return []
    text, starts = index.targets.joined(pairs)
    matches = np.maximum.reduceat(_runs(text, words), starts, axis=1)
    merit = matches.max(0) + (cosines(pairs) + 1) / 3
    if varied:
        merit -= np.clip(index.targets.lengths(pairs) - _SHORT, 0, 30) / 40
    unshown, shown = np.ones(len(words), bool), dict[str, Usage]()
    while len(shown) < limit and merit.max() > 0:
        news = (matches[unshown] > 1).sum(0) if varied and shown else 0
        best = int(np.argmax(merit + 1000 * news))
        unshown &= matches[:, best] < 2
        merit[best] = 0
        usage = _usage(index, int(pairs[best]), words)
        shown.setdefault(usage.sentence.text, usage)
    return list(shown.values())
