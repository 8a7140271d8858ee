"""GREEN (Koyama et al. 2024): an F-score on the n-grams that were kept, deleted and inserted."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import numpy as np

from gec_hub.core import Edit, InputError, apply_to_tokens, batched
from gec_hub.formats.m2 import NOOP, Annotation
from gec_hub.metrics.base import Metric, Summary
from gec_hub.metrics.counts import Beta
from gec_hub.metrics.gold import Gold, digest
from gec_hub.metrics.hypothesis import Checked
from gec_hub.metrics.ngrams import count_ngrams

MAX_ORDER = 20
_BATCH = 128


def literal_edits(annotations: Iterable[Annotation]) -> list[Edit]:
    """Each line's first correction, whatever its type: an empty one deletes its span."""
    return [Edit(line.start, line.end, line.corrections[0]) for line in annotations if line.type != NOOP]


def published_references(gold: Gold) -> list[list[str]]:
    """An M2 file is read as it was for published scores: an annotator absent from a block changed nothing."""
    if gold.given_text or not gold.given_blocks or len(gold.given_blocks) != len(gold.sources):
        return gold.references
    by_block = [block.by_annotator() for block in gold.given_blocks]
    annotators = sorted(set().union(*by_block)) or [0]
    return [
        [
            " ".join(apply_to_tokens(source.split(), literal_edits(lines.get(who, ())), lenient=True))
            for who in annotators
        ]
        for source, lines in zip(gold.sources, by_block, strict=True)
    ]


def _rates(counts: np.ndarray, beta: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Precision, recall and F up to each order, from tp, fp and fn along the last axis."""
    tp, fp, fn = np.moveaxis(counts, -1, 0)
    orders, weight = np.arange(1, tp.shape[-1] + 1), 1 / (1 + beta * beta)
    with np.errstate(divide="ignore"):
        precision, recall = (
            np.exp(np.log(rate).cumsum(axis=-1) / orders)
            for rate in (np.where(tp + fp, tp / np.maximum(tp + fp, 1), 1), tp / np.maximum(tp + fn, 1))
        )
        return precision, recall, 1 / (weight / precision + (1 - weight) / recall)


class Green(Metric):
    """Statistics are tp, fp and fn for each sentence and order, against the sentence's best reference."""

    name = "green"

    def __init__(
        self,
        gold: Gold,
        *,
        beta: Beta = 2.0,
        unit: Annotated[Literal["word", "char"] | None, "count words or characters"] = None,
        order: Annotated[int | None, "the longest n-gram (default: 4 words or 6 characters)"] = None,
    ):
        super().__init__(gold, f"GREEN F{beta:g}")
        self.beta, self.unit = beta, unit or ("char" if gold.tokenizer == "char" else "word")
        self.order = {"word": 4, "char": 6}[self.unit] if order is None else order
        if beta <= 0 or not 1 <= self.order <= MAX_ORDER:
            raise InputError(f"beta must be above 0, and order from 1 to {MAX_ORDER}")
        references = published_references(gold)
        self._texts = [
            [text.strip() for text in (source, *own)]
            for source, own in zip(gold.sources, references, strict=True)
        ]
        self._known: dict[tuple[int, str], np.ndarray] = {}
        self.options |= {"beta": beta, "unit": self.unit, "order": self.order}
        self.options |= {"gold": digest(self._texts), "refs": max(map(len, references))}

    def _count(self, pairs: Sequence[tuple[int, str]]) -> np.ndarray:
        """The counts of each numbered hypothesis against its best reference."""
        slots = max(len(self._texts[number]) for number, _ in pairs)
        # A repeated last reference fills the array, and loses every tie.
        lines = [
            line
            for number, hypothesis in pairs
            for line in (hypothesis, *(self._texts[number] + self._texts[number][-1:] * slots)[:slots])
        ]
        texts = [line.split() for line in lines] if self.unit == "word" else lines
        table = np.zeros((len(pairs), slots - 1, self.order, 3))
        for order, (sentence, counts) in enumerate(count_ngrams(texts, slots + 1, self.order)):
            hypothesis, source, *references = counts
            made = hypothesis - source
            for index, reference in enumerate(references):
                wanted = reference - source
                right = np.minimum(abs(made), abs(wanted)) * (made * wanted > 0)
                kept = np.minimum(np.minimum(source, reference), hypothesis)
                for column, values in enumerate((kept + right, abs(made) - right, abs(wanted) - right)):
                    table[:, index, order, column] = np.bincount(sentence, values, len(pairs))
        # The last key of `lexsort` decides first, and that is F at the highest order.
        best = np.lexsort(np.moveaxis(-_rates(table, self.beta)[2], -1, 0))[:, 0]
        return table[np.arange(len(pairs)), best]

    def statistics(self, checked: Checked) -> np.ndarray:
        pairs = list(enumerate(map(str.strip, checked.hypotheses)))
        for batch in batched((pair for pair in pairs if pair not in self._known), _BATCH):
            self._known.update(zip(batch, self._count(batch), strict=True))
        return np.array([self._known[pair] for pair in pairs])

    def summarise(self, statistics: np.ndarray) -> Summary:
        sums = statistics.sum(axis=0)
        precision, recall, f = (float(rate[-1]) for rate in _rates(sums, self.beta))
        by_order = {
            f"{order}-grams": dict(zip(("tp", "fp", "fn"), counts, strict=True))
            for order, counts in enumerate(sums.astype(np.int64).tolist(), 1)
        }
        return Summary(f, {"precision": precision, "recall": recall}, by_order)

    def resample(self, statistics: np.ndarray, rows: np.ndarray) -> np.ndarray:
        weights = np.stack([np.bincount(row, minlength=len(statistics)) for row in rows])
        return _rates(np.tensordot(weights.astype(np.float64), statistics, 1), self.beta)[2][:, -1]

    def sentences(self, statistics: np.ndarray) -> list[dict[str, float]]:
        columns = (rate[:, -1].tolist() for rate in _rates(statistics, self.beta))
        return [{"value": f, "precision": p, "recall": r} for p, r, f in zip(*columns, strict=True)]
