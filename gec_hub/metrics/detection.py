"""Error detection: by token, by sentence, and at the three CGED levels."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from gec_hub.core import InputError
from gec_hub.formats.cged import Diagnosis
from gec_hub.metrics.base import Metric, Summary
from gec_hub.metrics.counts import CountMetric, Counts
from gec_hub.metrics.gold import Gold, digest
from gec_hub.metrics.hypothesis import Checked


class TokenDetection(CountMetric):
    """P, R and F0.5 on the tokens labelled incorrect (Rei and Yannakoudakis 2016)."""

    name = "detection"
    title = "Token detection"
    hypothesis_kind = "labels"

    def __init__(self, gold: Gold, *, beta: float = 0.5):
        super().__init__(gold, beta)
        self.options |= {"gold": digest((gold.tokenized, gold.labels)), "refs": max(map(len, gold.labels))}

    def statistics(self, checked: Checked) -> Counts:
        table, annotators = [], []
        for flagged, references in zip(checked.hypotheses, self.gold.labels, strict=True):
            for annotator, wrong in enumerate(references):
                tp = sum(map(bool.__and__, flagged, wrong))
                table.append((tp, sum(flagged) - tp, sum(wrong) - tp))
                annotators.append(annotator)
        return Counts(np.array(table, np.int64), np.cumsum([0, *map(len, self.gold.labels)]), annotators)


def _ratio(part: Any, whole: Any) -> Any:
    return part / np.maximum(whole, 1)


def _rates(sums: Any) -> dict[str, Any]:
    """From tp, fp, fn, tn and the number of answers along the last axis. 0 / 0 is 0."""
    tp, fp, fn, tn, answers = np.moveaxis(sums, -1, 0)
    return {
        "accuracy": _ratio(tp + tn, answers),
        "precision": _ratio(tp, tp + fp),
        "recall": _ratio(tp, tp + fn),
        "f1": _ratio(2 * tp, 2 * tp + fp + fn),
        **{"tp": tp, "fp": fp, "fn": fn, "tn": tn},
    }


class _Levels(Metric):
    """Statistics are tp, fp, fn, tn and answers, for each sentence and level."""

    levels: Sequence[str] = ("detection",)
    level = "detection"

    def summarise(self, statistics: Any) -> Summary:
        by_level = {
            level: {name: value.item() for name, value in _rates(sums).items()}
            for level, sums in zip(self.levels, statistics.sum(axis=0), strict=True)
        }
        whole, details = by_level["detection"], dict(by_level[self.level])
        details["false_positive_rate"] = float(_ratio(whole["fp"], whole["fp"] + whole["tn"]))
        if len(by_level) > 1:
            rates = ("accuracy", "precision", "recall", "f1")
            details |= {f"{level}_{name}": by_level[level][name] for level in by_level for name in rates}
        return Summary(details["f1"], details, by_level if len(by_level) > 1 else {})

    def resample(self, statistics: Any, rows: Any) -> Any:
        table = statistics[:, self.levels.index(self.level)]
        return _rates(np.stack([np.bincount(row, minlength=len(table)) for row in rows]) @ table)["f1"]

    def sentences(self, statistics: Any) -> list[dict[str, float]]:
        table = statistics[:, self.levels.index(self.level), :3].tolist()
        return [{"tp": tp, "fp": fp, "fn": fn} for tp, fp, fn in table]


class SentenceDetection(_Levels):
    """Accuracy, false-positive rate, P, R and F1 on whether each sentence has an error."""

    name = "sentence_detection"
    hypothesis_kind: ClassVar[str] = "flags"

    def __init__(self, gold: Gold):
        super().__init__(gold, "Sentence detection F1")
        self.options |= {"gold": digest((gold.sources, gold.flags)), "refs": 1}

    def statistics(self, checked: Checked) -> Any:
        said, wrong = np.array(checked.hypotheses, np.bool_), np.array(self.gold.flags, np.bool_)
        columns = [said & wrong, said & ~wrong, ~said & wrong, ~said & ~wrong, np.ones_like(said)]
        return np.stack(columns, axis=1).astype(np.int64)[:, None]


class Cged(_Levels):
    """The CGED shared tasks' metric. Its value is F1 at `level`, by default the finest that the gold has.

    Under the rules of 2014 and 2015, a wrong type or position in a wrong sentence is only a miss.
    """

    name = "cged"
    hypothesis_kind: ClassVar[str] = "cged"

    def __init__(self, gold: Gold, *, level: str | None = None, year: int | None = None):
        if gold.diagnoses is None:
            raise InputError("the cged metric needs a CGED truth file as its gold")
        self.truth = gold.diagnoses
        has_positions = any(error.start for errors in self.truth for error in errors)
        self.levels = ("detection", "identification", "position")[: 2 + has_positions]
        self.level, self.early = level or self.levels[-1], (year or gold.year) < 2016
        if self.level not in self.levels:
            raise InputError(f"this gold has no level {level!r}; choose from {', '.join(self.levels)}")
        super().__init__(gold, f"CGED {self.level} F1")
        truth = [sorted(error[:3] for error in errors) for errors in self.truth]
        self.options |= {"level": self.level, "rules": 2015 if self.early else 2016}
        self.options |= {"gold": digest((gold.ids, truth)), "refs": 1}

    def _items(self, errors: Sequence[Diagnosis]) -> list[set[Any]]:
        items: list[set[Any]] = [
            {True for _ in errors},
            {error.type for error in errors},
            {error[:3] for error in errors},
        ]
        return items[: len(self.levels)]

    def statistics(self, checked: Checked) -> Any:
        table = []
        for answer, truth in zip(checked.hypotheses, self.truth, strict=True):
            for said, wanted in zip(self._items(answer), self._items(truth), strict=True):
                fp = 0 if self.early and wanted else len(said - wanted)
                table.append(
                    (len(said & wanted), fp, len(wanted - said), not (said or wanted), len(said) or 1)
                )
        return np.array(table, np.int64).reshape(len(self.truth), len(self.levels), 5)
