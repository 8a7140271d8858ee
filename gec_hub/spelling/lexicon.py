"""Word and word pair frequencies."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from gec_hub.lexicon import Tables, installed


class Counts(NamedTuple):
    """One corpus's counts of lower-case words. Its pairs are read when first needed."""

    words: Mapping[str, int]
    pairs: Callable[[], Mapping[str, int]] = dict


def corpora_of(tables: Tables) -> tuple[Counts, Counts]:
    """SymSpell's lists, which are mostly British, and pyspellchecker's, which is American."""
    return Counts(tables.counts("words"), partial(tables.counts, "pairs")), Counts(tables.counts("american"))


def built_in() -> tuple[Counts, Counts]:
    return corpora_of(installed())


def _size(counts: Mapping[str, int]) -> int:
    """A small corpus is weighed as part of a million words, or each of its words would look common."""
    return max(sum(counts.values()), 1_000_000)


def _letter_sets(words: Sequence[str]) -> np.ndarray:
    """A bit for each letter of each word. Letters beyond a to z share bits with those."""
    codes = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32)
    starts = np.cumsum([0, *map(len, words)])[:-1]
    return np.bitwise_or.reduceat(np.uint32(1) << codes % 32, starts)


class _Pairs(NamedTuple):
    counts: Mapping[str, int]
    total: int
    least: int


class Lexicon:
    """Several corpora, each with the same weight."""

    def __init__(self, corpora: Sequence[Counts]):
        self.corpora = corpora
        self._shares = [(one.words, 1 / len(corpora) / _size(one.words)) for one in corpora]

    def __contains__(self, word: str) -> bool:
        return any(word in words for words, _ in self._shares)

    def probability(self, word: str) -> float:
        return sum(words.get(word, 0) * share for words, share in self._shares)

    @cached_property
    def _suggestions(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The words worth suggesting, shortest first, with their lengths and their sets of letters."""
        found: dict[str, None] = {}
        for counts, share in self._shares:
            least = 2e-8 / share
            found |= {word: None for word, count in counts.items() if count > least}
        words = sorted(filter(str.isalpha, found), key=len)
        return np.array(words, object), np.fromiter(map(len, words), int), _letter_sets(words)

    def near(self, word: str, reach: int) -> Iterator[tuple[str, int]]:
        """The words within `reach` slips and two letters of length, with their distances.

        A slip brings at most one new letter and loses at most one, which rules out most words unread.
        """
        words, lengths, letters = self._suggestions
        span = slice(*lengths.searchsorted([len(word) - min(reach, 2), len(word) + min(reach, 2) + 1]))
        own, others = _letter_sets([word]), letters[span]
        possible = np.maximum(np.bitwise_count(others & ~own), np.bitwise_count(own & ~others)) <= reach
        found = process.extract(
            word, words[span][possible].tolist(), scorer=OSA.distance, score_cutoff=reach, limit=None
        )
        return ((text, int(distance)) for text, distance, _ in found)

    @cached_property
    def _pairs(self) -> list[_Pairs]:
        tables = filter(None, (corpus.pairs() for corpus in self.corpora))
        return [_Pairs(table, _size(table), min(table.values())) for table in tables]

    def pair_probability(self, first: str, second: str) -> float:
        key = f"{first} {second}"
        return max((pairs.counts.get(key, 0) / pairs.total for pairs in self._pairs), default=0)

    def affinity(self, first: str, second: str) -> float:
        """The pointwise mutual information of two neighbours, or 0 where the counts do not say."""
        chance = self.probability(first) * self.probability(second)
        if not chance or not self._pairs:
            return 0
        # The lists hold only common pairs, so one that is absent is rarer than their rarest.
        unseen = min(chance, min(pairs.least / pairs.total for pairs in self._pairs) / 2)
        return math.log((self.pair_probability(first, second) or unseen) / chance)
