"""What one variant finds in a batch of sentences: the count and the shortfall of every n-gram."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gec_hub.lm import NgramCounts, NgramModel, Scores
from gec_hub.lm.surprisal import context_gains
from gec_hub.lm.vocabulary import END, UNKNOWN
from gec_hub.ngram_detection.lexicons import read_synonyms
from gec_hub.ngram_detection.script import normalise
from gec_hub.ngram_detection.segmenter import Segmenter
from gec_hub.ngram_detection.variants import VARIANTS

_NO_IDS = np.empty(0, np.uint32)


class Evidence(NamedTuple):
    """Each token, and each sentence's end, stands for the n-gram that ends there."""

    scores: Scores
    starts: np.ndarray
    ends: np.ndarray
    """Where the n-gram lies among the characters of all the sentences, end to end."""
    counts: np.ndarray
    """-1 for an n-gram that crosses the sentence's edge, which the paper does not look up."""
    shortfalls: np.ndarray
    """How many bits less probable the token is after its context than without it, or 0."""

    @property
    def mean_shortfalls(self) -> np.ndarray:
        return self.scores.per_line(self.shortfalls) / self.scores.lengths

    @property
    def features(self) -> np.ndarray:
        """For each sentence: 1, and the logs of its characters, unseen n-grams and total shortfall."""
        characters = np.diff(self.ends[self.scores.offsets[1:] - 1], prepend=0)
        sums = self.scores.per_line(self.counts == 0), self.scores.per_line(self.shortfalls)
        return np.column_stack([np.ones(len(characters)), *map(np.log1p, (characters, *sums))])

    def suspects(self, rule: str, fitted: Any) -> np.ndarray:
        """The n-grams to flag: the unseen ones, or the worst of each sentence that the rule finds wrong.

        `fitted` is the threshold of the rule `smoothed`, and the features' weights for `length`.
        """
        if rule == "unseen":
            return self.counts == 0
        wrong = self.mean_shortfalls > fitted if rule == "smoothed" else self.features @ np.array(fitted) > 0
        bars = np.where(wrong, self.scores.per_line(self.shortfalls, np.maximum) / 2, np.inf)
        return (self.shortfalls > np.repeat(bars, self.scores.lengths)) & (self.ends > self.starts)

    def votes(self, rule: str, fitted: Any) -> np.ndarray:
        return self.scores.per_line(self.suspects(rule, fitted)) > 0


class Examiner:
    """Looks sentences up in a detector's folder. Each of its files is opened on first use."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.segmenter = cache(lambda name: Segmenter(folder, name))
        self._counts = cache(lambda table: NgramCounts(folder / table / "counts"))
        self._model = cache(lambda table: NgramModel(folder / table / "model"))
        self._known_synonyms = cache(self._find_synonyms)

    @cached_property
    def _groups(self) -> dict[str, list[list[str]]]:
        return read_synonyms(self.folder / "thesaurus.txt")

    def _find_synonyms(self, table: str, word: str) -> np.ndarray:
        ids = self._counts(table).encoder.ids(
            list({other for group in self._groups[word] for other in group})
        )
        return ids[ids != UNKNOWN]

    def _borrowed(self, table: str, words: Sequence[str], ids: np.ndarray, places: np.ndarray) -> np.ndarray:
        """For the bigram that ends at each place, its count with either word replaced by any synonym."""
        totals = np.zeros(len(places), np.int64)
        for side in (0, 1):
            replaced = [words[place - 1 + side] for place in places.tolist()]
            synonyms = [
                self._known_synonyms(table, word) if word in self._groups else _NO_IDS for word in replaced
            ]
            owners = np.repeat(np.arange(len(places)), [len(others) for others in synonyms])
            bigrams = np.stack([ids[places - 1], ids[places]], axis=1)[owners]
            bigrams[:, side] = np.concatenate(synonyms)
            np.add.at(totals, owners, self._counts(table).lookup(bigrams))
        return totals

    def split(self, texts: Sequence[str], dictionary: str | None) -> Sequence[Sequence[str]]:
        """The units of normalised texts."""
        return [self.segmenter(dictionary).words(text) for text in texts] if dictionary else texts

    def symbols(self, number: int, words: Sequence[str]) -> str:
        """A sentence's units as the variant's tables hold them."""
        variant = VARIANTS[number]
        return " ".join(
            self.segmenter(variant.dictionary).tagged(words, variant.names) if variant.names else words
        )

    def _evidence(self, number: int, sentences: Sequence[Sequence[str]]) -> Evidence:
        table, order = VARIANTS[number].table, VARIANTS[number].order
        scores = self._model(table).score([self.symbols(number, sentence) for sentence in sentences])
        words = [word for sentence in sentences for word in (*sentence, "")]
        edges = np.cumsum([0, *map(len, words)])
        places, openings = np.arange(len(words)), np.repeat(scores.offsets[:-1], scores.lengths)
        firsts = places - order + 1
        inside = np.flatnonzero((firsts >= openings) & (scores.ids != END))
        counts = np.full(len(words), -1)
        counts[inside] = self._counts(table).lookup(scores.ids[firsts[inside, None] + np.arange(order)])
        shortfalls = np.maximum(-context_gains(self._model(table), scores), 0)
        if VARIANTS[number].thesaurus and len(unseen := np.flatnonzero(counts == 0)):
            counts[unseen] = self._borrowed(table, words, scores.ids, unseen)
            shortfalls[unseen[counts[unseen] > 0]] = 0
        return Evidence(scores, edges[np.maximum(firsts, openings)], edges[1:], counts, shortfalls)

    def examine(self, texts: Sequence[str], numbers: Sequence[int]) -> list[Evidence]:
        """Each variant's evidence. White space in the texts is ignored, and is not counted in offsets."""
        texts = [normalise("".join(text.split())) for text in texts]
        split = cache(lambda dictionary: self.split(texts, dictionary))
        return [self._evidence(number, split(VARIANTS[number].dictionary)) for number in numbers]
