"""GLEU+ (Napoles et al. 2016), with the random draws that gave the published numbers."""

import random
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

import numpy as np

from gec_hub.core import InputError
from gec_hub.metrics.base import Metric, Summary
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import Checked
from gec_hub.metrics.ngrams import count_ngrams

ITERATIONS = 500
ORDER = 4
_MAX_ITERATIONS, _MAX_ORDER = 100_000, 20
_BATCH = 96


def _statistics(texts: Sequence[Sequence[Any]], slots: int, order: int) -> Any:
    """For each sentence and reference: the two lengths, then each order's matches and n-grams.

    Each sentence has `slots` texts in a row: its source, its hypothesis and its references.
    """
    lengths = np.fromiter(map(len, texts), np.int64).reshape(-1, slots)
    table = np.zeros((len(lengths), slots - 2, 2 + 2 * order), np.int64)
    table[..., 0], table[..., 1] = lengths[:, 1:2], lengths[:, 2:]
    for extra, (sentences, counts) in enumerate(count_ngrams(texts, slots, order)):
        written = np.flatnonzero(counts[1] > 0)  # Only the hypothesis's n-grams gain or lose anything.
        sentence, (source, hypothesis, *references) = sentences[written], counts.take(written, axis=1)
        unchanged = np.minimum(hypothesis, source)
        for index, reference in enumerate(references):
            gain = np.where(reference, np.minimum(hypothesis, reference), -unchanged)
            table[:, index, 2 + 2 * extra] = np.bincount(sentence, gain, len(lengths))
        table[..., 3 + 2 * extra] = lengths[:, 1:2] - extra
    return np.maximum(table, 0)


def gleu_of(sums: Any) -> Any:
    """The score of the integers along the last axis: 0 if any of them is 0."""
    safe = np.maximum(sums, 1.0)
    ratios = safe[..., 2::2] / safe[..., 3::2]
    precision = np.log(ratios.prod(axis=-1)) / ratios.shape[-1]
    return np.exp(np.minimum(0, 1 - safe[..., 1] / safe[..., 0]) + precision) * (sums > 0).all(axis=-1)


def draw_references(iterations: range, choices: Any) -> Any:
    """Each iteration's reference for each sentence, as Python 2's `randint` drew it."""
    stream = b"".join(random.Random(101 * seed).randbytes(8 * len(choices)) for seed in iterations)
    words = np.frombuffer(stream, "<u4").reshape(len(iterations), -1)
    uniform = ((words[:, ::2] >> 5) * 2.0**26 + (words[:, 1::2] >> 6)) * 2.0**-53
    return (uniform * choices).astype(np.int32)


class Gleu(Metric):
    """`order` and `iterations` are the scripts' -n and --iter. Only their defaults are official."""

    name = "gleu"

    def __init__(
        self,
        gold: Gold,
        *,
        unit: Annotated[
            Literal["word", "char"] | None, "what is counted (default: char in unsegmented text, else word)"
        ] = None,
        nfkc: Annotated[bool, "normalise with NFKC first"] = False,
        order: int = ORDER,
        iterations: int = ITERATIONS,
    ):
        super().__init__(gold, "GLEU+")
        if not (0 < order <= _MAX_ORDER and 0 < iterations <= _MAX_ITERATIONS):
            raise InputError(
                f"the order is from 1 to {_MAX_ORDER}, and the iterations from 1 to {_MAX_ITERATIONS:,}"
            )
        self.unit, self.nfkc = unit or ("char" if gold.tokenizer == "char" else "word"), nfkc
        self.order, self.iterations = order, iterations
        self.choices = np.fromiter(map(len, gold.references), np.int64)
        self.options |= {"unit": self.unit, "nfkc": self.nfkc}
        if (order, iterations) != (ORDER, ITERATIONS):
            self.options |= {"order": order, "iterations": iterations}
        self.options |= gold.describe_text()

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
            tables.append(_statistics(texts, slots, self.order))
        return np.concatenate(tables).astype(np.float64)

    def _draws(self, cells: int) -> Iterator[Any]:
        """The iterations' draws, about `cells` at a time. With one reference there is nothing to sample."""
        iterations = range(self.iterations if self.choices.max() > 1 else 1)
        size = min(max(1, cells // len(self.choices)), 100)
        for first in iterations[::size]:
            yield draw_references(iterations[first : first + size], self.choices)

    def summarise(self, statistics: Any) -> Summary:
        references = range(statistics.shape[1])
        sums = [sum((draws == k) @ statistics[:, k] for k in references) for draws in self._draws(1 << 15)]
        scores = gleu_of(np.concatenate(sums))
        return Summary(float(scores.mean()), {"std": float(scores.std())}, {})

    def resample(self, statistics: Any, rows: Any) -> Any:
        """A sentence keeps its own draws in every resample."""
        size, slots, width = statistics.shape
        weights = np.stack([np.bincount(row, minlength=size) for row in rows])
        # Single precision is twice as fast, and exact while the sums stay below 2 ** 24.
        exact = (weights @ statistics.max(axis=(1, 2))).max() < 2**24
        weights = weights.astype(np.float32 if exact else np.float64)
        # The hypothesis's length and n-gram counts are the same whichever reference is drawn.
        fixed, drawn = [0, *range(3, width, 2)], [1, *range(2, width, 2)]
        table = statistics[..., drawn].astype(weights.dtype).reshape(size * slots, -1)
        totals, scores = weights @ statistics[:, 0, fixed].astype(weights.dtype), []
        for draws in self._draws(1 << 19):
            chosen = table.take(draws.T + slots * np.arange(size)[:, None], axis=0).reshape(size, -1)
            sums = np.empty((len(rows), len(draws), width))
            sums[..., fixed], sums[..., drawn] = (
                totals[:, None],
                (weights @ chosen).reshape(*sums.shape[:2], -1),
            )
            scores.append(gleu_of(sums))
        return np.concatenate(scores, axis=1).mean(axis=1)

    def sentences(self, statistics: Any) -> list[dict[str, float]]:
        """The mean over all references, with each zero among the integers counted as 1."""
        scores, real = (
            gleu_of(np.maximum(statistics, 1)),
            np.arange(statistics.shape[1]) < self.choices[:, None],
        )
        means, deviations = scores.mean(axis=1, where=real), scores.std(axis=1, where=real)
        return [{"value": m, "std": d} for m, d in zip(means.tolist(), deviations.tolist(), strict=True)]
