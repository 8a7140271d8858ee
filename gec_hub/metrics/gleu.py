"""GLEU+ (Napoles et al. 2016), with the random draws that gave the published numbers."""

import random
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import Any

import numpy as np

from gec_hub.core import InputError
from gec_hub.metrics.base import Metric, Summary
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import Checked

ITERATIONS = 500
_ORDER = 4
_BATCH = 128


def _statistics(texts: Sequence[Sequence[Any]], slots: int) -> Any:
    """The ten integers of each sentence and reference. Each sentence has `slots` texts in a row:
    its source, its hypothesis and its references."""
    vocabulary: dict[Any, int] = defaultdict(count().__next__)
    tokens = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(texts)), np.int64)
    lengths = np.fromiter(map(len, texts), np.int64)
    owner, slot = np.divmod(np.repeat(np.arange(len(texts)), lengths), slots)
    starts = np.arange(len(tokens))
    remaining = np.repeat(lengths.cumsum(), lengths) - starts
    lengths = lengths.reshape(-1, slots)
    table = np.zeros((len(lengths), slots - 2, 2 + 2 * _ORDER), np.int64)
    table[..., 0], table[..., 1] = lengths[:, 1:2], lengths[:, 2:]
    # An n-gram's number is made from that of its first n - 1 tokens, starting from its sentence's.
    grams, sentence = owner, np.arange(len(lengths))
    for extra in range(_ORDER):
        fit = remaining[starts] > extra
        starts = starts[fit]
        keys, grams = np.unique(grams[fit] * len(vocabulary) + tokens[starts + extra], return_inverse=True)
        sentence = sentence[keys // max(len(vocabulary), 1)]
        counts = np.bincount(slot[starts] * len(keys) + grams, minlength=slots * len(keys)).reshape(slots, -1)
        source, hypothesis, *references = counts
        unchanged = np.minimum(hypothesis, source)
        for index, reference in enumerate(references):
            gain = np.where(reference, np.minimum(hypothesis, reference), -unchanged)
            table[:, index, 2 + 2 * extra] = np.bincount(sentence, gain, len(lengths)).clip(0)
        table[..., 3 + 2 * extra] = (lengths[:, 1:2] - extra).clip(0)
    return table


def gleu_of(sums: Any) -> Any:
    """The score of ten integers along the last axis: 0 if any of them is 0."""
    safe = np.maximum(sums, 1.0)
    precision = np.log((safe[..., 2::2] / safe[..., 3::2]).prod(axis=-1)) / _ORDER
    return np.exp(np.minimum(0, 1 - safe[..., 1] / safe[..., 0]) + precision) * (sums > 0).all(axis=-1)


def draw_references(iterations: range, choices: Any) -> Any:
    """Each iteration's reference for each sentence, as Python 2's `randint` drew it."""
    stream = b"".join(random.Random(101 * seed).randbytes(8 * len(choices)) for seed in iterations)
    words = np.frombuffer(stream, "<u4").reshape(len(iterations), -1)
    uniform = ((words[:, ::2] >> 5) * 2.0**26 + (words[:, 1::2] >> 6)) * 2.0**-53
    return (uniform * choices).astype(np.int32)


class Gleu(Metric):
    """`unit` defaults to characters for Chinese and Japanese that is not segmented, and else to words."""

    name = "gleu"

    def __init__(self, gold: Gold, *, unit: str | None = None, nfkc: bool = False):
        super().__init__(gold, "GLEU+")
        self.unit, self.nfkc = unit or ("char" if gold.tokenizer == "char" else "word"), bool(nfkc)
        if self.unit not in ("word", "char"):
            raise InputError(f"unknown unit {unit!r}; choose word or char")
        self.choices = np.fromiter(map(len, gold.references), np.int64)
        self.options |= {"unit": self.unit, "nfkc": self.nfkc, **gold.describe_text()}

    def _split(self, line: str) -> Sequence[Any]:
        line = unicodedata.normalize("NFKC", line) if self.nfkc else line
        # The official script splits bytes, so only ASCII white space separates words.
        return line.encode().split() if self.unit == "word" else "".join(line.split())

    def statistics(self, checked: Checked) -> Any:
        slots, tables = 2 + int(self.choices.max()), []
        rows = list(zip(self.gold.sources, checked.hypotheses, self.gold.references, strict=True))
        for first in range(0, len(rows), _BATCH):
            # The padding only fills the array: it is never drawn.
            texts = [
                self._split(line)
                for source, hypothesis, references in rows[first : first + _BATCH]
                for line in (source, hypothesis, *references, *[""] * (slots - 2 - len(references)))
            ]
            tables.append(_statistics(texts, slots))
        return np.concatenate(tables).astype(np.float64)

    def _draws(self, cells: int) -> Iterator[Any]:
        """The iterations' draws, about `cells` at a time. With one reference there is nothing to sample."""
        iterations = range(ITERATIONS if self.choices.max() > 1 else 1)
        size = max(1, cells // len(self.choices))
        for first in iterations[::size]:
            yield draw_references(iterations[first : first + size], self.choices)

    def summarise(self, statistics: Any) -> Summary:
        references = range(statistics.shape[1])
        sums = [sum((draws == k) @ statistics[:, k] for k in references) for draws in self._draws(1 << 15)]
        scores = gleu_of(np.concatenate(sums))
        return Summary(float(scores.mean()), {"std": float(scores.std())}, {})

    def resample(self, statistics: Any, rows: Any) -> Any:
        """A sentence keeps its own draws in every resample."""
        size = len(statistics)
        weights = np.stack([np.bincount(row, minlength=size) for row in rows]).astype(np.float64)
        scores = []
        for draws in self._draws(1 << 15):
            drawn = statistics[np.arange(size)[:, None], draws.T].reshape(size, -1)
            scores.append(gleu_of((weights @ drawn).reshape(len(rows), len(draws), -1)))
        return np.concatenate(scores, axis=1).mean(axis=1)

    def sentences(self, statistics: Any) -> list[dict[str, float]]:
        """The mean over all references, with each zero among the ten integers counted as 1."""
        scores, real = (
            gleu_of(np.maximum(statistics, 1)),
            np.arange(statistics.shape[1]) < self.choices[:, None],
        )
        means, deviations = scores.mean(axis=1, where=real), scores.std(axis=1, where=real)
        return [{"value": m, "std": d} for m, d in zip(means.tolist(), deviations.tolist(), strict=True)]
