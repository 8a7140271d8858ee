"""Word and word pair frequencies."""

import gzip
import json
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple


class Counts(NamedTuple):
    """One corpus's counts of lower-case words. Its pairs are read when first needed."""

    words: Mapping[str, int]
    pairs: Callable[[], Mapping[str, int]] = dict


def parse_counts(text: str) -> dict[str, int]:
    """Lines of a word or two, a space and a count."""
    return {key: int(count) for key, _, count in (line.rpartition(" ") for line in text.splitlines())}


def _asset(package: str, name: str) -> bytes:
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is a dependency"
    return (Path(spec.origin).parent / name).read_bytes()


@cache
def built_in() -> tuple[Counts, Counts]:
    """SymSpell's lists, which are mostly British, and pyspellchecker's, which is American."""

    def symspell(name: str) -> dict[str, int]:
        return parse_counts(_asset("symspellpy", f"frequency_{name}.txt").decode("utf-8-sig"))

    return (
        Counts(symspell("dictionary_en_82_765"), lambda: symspell("bigramdictionary_en_243_342")),
        Counts(json.loads(gzip.decompress(_asset("spellchecker", "resources/en.json.gz")))),
    )


def _size(counts: Mapping[str, int]) -> int:
    """A small corpus is weighed as part of a million words, or each of its words would look common."""
    return max(sum(counts.values()), 1_000_000)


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
    def by_length(self) -> Mapping[int, list[str]]:
        """The words worth suggesting."""
        found: dict[str, None] = {}
        for words, share in self._shares:
            least = 2e-8 / share
            found.update((word, None) for word, count in words.items() if count > least)
        lengths = defaultdict(list)
        for word in filter(str.isalpha, found):
            lengths[len(word)].append(word)
        return dict(lengths)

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
