"""Metrics that report F1 at several levels of detail, such as detection and correction."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gec_hub.metrics.base import Metric, Summary

Table = NDArray[np.int64]
"""A `Tally` for each sentence and level."""

_RATES = ("accuracy", "precision", "recall", "f1")


class Tally(NamedTuple):
    tp: int = 0
    fp: int = 0
    fn: int = 0
    tn: int = 0
    answers: int = 0
    """What accuracy is a share of."""
    false_alarms: int = 0
    """1 for a correct sentence that was flagged."""


def _ratio(part: Any, whole: Any) -> Any:
    return part / np.maximum(whole, 1)


def _rates(sums: Table) -> dict[str, Any]:
    """From tallies along the last axis. 0 / 0 is 0."""
    tp, fp, fn, tn, answers, _ = np.moveaxis(sums, -1, 0)
    return {
        "accuracy": _ratio(tp + tn, answers),
        "precision": _ratio(tp, tp + fp),
        "recall": _ratio(tp, tp + fn),
        "f1": _ratio(2 * tp, 2 * tp + fp + fn),
        **{"tp": tp, "fp": fp, "fn": fn, "tn": tn},
    }


class LevelMetric(Metric):
    """Its value is F1 at `level`. With several `levels`, each is also a row of the breakdown."""

    levels: Sequence[str] = ("detection",)
    level = "detection"
    counts_sentences = True
    """Without it there are no true negatives, and so no accuracy or false-positive rate."""

    def summarise(self, statistics: Table) -> Summary:
        totals, hidden = statistics.sum(axis=0), () if self.counts_sentences else ("accuracy", "tn")
        by_level = {
            level: {name: value.item() for name, value in _rates(sums).items() if name not in hidden}
            for level, sums in zip(self.levels, totals, strict=True)
        }
        details, whole = dict(by_level[self.level]), Tally(*totals[0])
        if self.counts_sentences:
            details["false_positive_rate"] = float(_ratio(whole.false_alarms, whole.false_alarms + whole.tn))
        if len(by_level) == 1:
            return Summary(details["f1"], details, {})
        for level, row in by_level.items():
            details |= {f"{level}_{name}": row[name] for name in _RATES if name in row}
        return Summary(details["f1"], details, by_level)

    def resample(self, statistics: Table, rows: Any) -> Any:
        table = statistics[:, self.levels.index(self.level)]
        return _rates(np.stack([np.bincount(row, minlength=len(table)) for row in rows]) @ table)["f1"]

    def sentences(self, statistics: Table) -> list[dict[str, float]]:
        table = statistics[:, self.levels.index(self.level), :3].tolist()
        return [{"tp": tp, "fp": fp, "fn": fn} for tp, fp, fn in table]
