"""Metrics that count true positives, false positives and false negatives against several references.

A sentence's reference is the one that most helps the running total, so the score depends on the
order of the sentences, and each resample needs its own pass.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np

from gec_hub.core import InputError
from gec_hub.metrics.base import Metric, Summary
from gec_hub.metrics.gold import Gold

Beta = Annotated[float, "the weight of recall in F"]


class Counts(NamedTuple):
    table: Any
    """tp, fp and fn for each candidate reference."""
    first_candidate: Any
    """Sentence s has the candidates from `first_candidate[s]` up to `first_candidate[s + 1]`."""
    annotators: Sequence[int]
    extra: Any = None
    """What the metric's breakdown needs."""


def f_score(tp: float, fp: float, fn: float, beta: float) -> tuple[float, float, float]:
    """Precision, recall and F. With nothing proposed precision is 1, and with nothing to find recall is."""
    precision = tp / (tp + fp) if tp + fp else 1.0
    recall = tp / (tp + fn) if tp + fn else 1.0
    denominator = beta * beta * precision + recall
    return precision, recall, (1 + beta * beta) * precision * recall / denominator if denominator else 0.0


def figures(tp: int, fp: int, fn: int, beta: float) -> dict[str, float]:
    precision, recall, f = f_score(tp, fp, fn, beta)
    return {"precision": precision, "recall": recall, "f": f, "tp": tp, "fp": fp, "fn": fn}


def _choose(
    table: Any, first: Any, rows: Any, beta: float, as_errant: bool, chosen: Any, totals: Any
) -> None:
    """Choose each sentence's candidate, for every row. This runs both as Python and compiled."""
    b2 = beta * beta
    for number in range(len(rows)):
        tp = fp = fn = 0
        for sentence in rows[number]:
            best, best_key = first[sentence], (-1.0, 0.0, 0.0, 0.0)
            if first[sentence + 1] - best > 1:
                for candidate in range(best, first[sentence + 1]):
                    t, p, n = (
                        tp + table[3 * candidate],
                        fp + table[3 * candidate + 1],
                        fn + table[3 * candidate + 2],
                    )
                    if as_errant:
                        key = (round(f_score(t, p, n, beta)[2], 4), float(t), float(-p), float(-n))
                    else:
                        size = b2 * (t + n) + (t + p)
                        key = ((1 + b2) * t / size if size else 1.0, float(t), -size, 0.0)
                    if key > best_key:
                        best, best_key = candidate, key
            chosen[sentence] = best
            tp, fp, fn = tp + table[3 * best], fp + table[3 * best + 1], fn + table[3 * best + 2]
        totals[number][0], totals[number][1], totals[number][2] = tp, fp, fn


@cache
def _compiled_choose() -> Callable[..., None]:
    from numba.extending import register_jitable

    from gec_hub.core.jit import kernel

    register_jitable(f_score)
    return kernel("the bootstrap")(_choose)


class CountMetric(Metric):
    title: ClassVar[str]
    chooses_as_errant: ClassVar[bool] = False
    """ERRANT compares F rounded to four decimals, and breaks ties differently from M²."""

    def __init__(self, gold: Gold, beta: float):
        if not beta > 0:
            raise InputError(f"beta must be a number above 0, not {beta!r}")
        super().__init__(gold, f"{self.title} F{beta:g}")
        self.beta = self.options["beta"] = float(beta)

    def choose(self, counts: Counts) -> Any:
        """The row of `counts.table` that each sentence is scored with."""
        chosen = counts.first_candidate[:-1].tolist()
        if len(chosen) < len(counts.table):
            table, first = counts.table.ravel().tolist(), counts.first_candidate.tolist()
            rows = [range(len(chosen))]
            _choose(table, first, rows, self.beta, self.chooses_as_errant, chosen, [[0, 0, 0]])
        return np.array(chosen, np.int64)

    def breakdown(self, counts: Counts, chosen: Any) -> dict[str, dict[str, float]]:
        """By the category of each sentence, where the gold has them."""
        categories = self.gold.categories
        return self.by_category(counts.table[chosen], categories) if categories else {}

    def by_category(self, table: Any, categories: Sequence[str]) -> dict[str, dict[str, float]]:
        names, numbers = np.unique(categories, return_inverse=True)
        totals = np.zeros((len(names), 3), np.int64)
        np.add.at(totals, numbers, table)
        return {
            name: figures(tp, fp, fn, self.beta)
            for name, (tp, fp, fn) in zip(names.tolist(), totals.tolist(), strict=True)
        }

    def summarise(self, statistics: Counts) -> Summary:
        chosen = self.choose(statistics)
        tp, fp, fn = statistics.table[chosen].sum(axis=0).tolist()
        details = figures(tp, fp, fn, self.beta)
        return Summary(details.pop("f"), details, self.breakdown(statistics, chosen))

    def resample(self, statistics: Counts, rows: Any) -> Any:
        table, first = statistics.table, statistics.first_candidate
        if len(table) == len(first) - 1:
            totals = np.stack([column[rows].sum(axis=1) for column in table.T.copy()], axis=1)
        else:
            totals = np.empty((len(rows), 3), np.int64)
            _compiled_choose()(
                table.ravel(), first, rows, self.beta, self.chooses_as_errant, np.empty_like(first), totals
            )
        return np.array([f_score(tp, fp, fn, self.beta)[2] for tp, fp, fn in totals.tolist()])

    def sentences(self, statistics: Counts) -> list[dict[str, float]]:
        chosen = self.choose(statistics)
        return [
            {"annotator": statistics.annotators[candidate], "tp": tp, "fp": fp, "fn": fn}
            for candidate, (tp, fp, fn) in zip(
                chosen.tolist(), statistics.table[chosen].tolist(), strict=True
            )
        ]
