"""The metric of the CGED shared tasks, and its gold."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from gec_hub.core import InputError
from gec_hub.formats.cged import Diagnosis, parse_cged, to_diagnoses, undiagnosed
from gec_hub.formats.lines import StrPath
from gec_hub.formats.units import texts_for
from gec_hub.metrics.base import Summary
from gec_hub.metrics.gold import Gold, digest
from gec_hub.metrics.hypothesis import Checked, describe_lines
from gec_hub.metrics.levels import LevelMetric, Table, Tally

Level = Literal["detection", "identification", "position", "correction"]

_SPELLED_TYPE = re.compile(r"(?i),\s*(redundant|missing|selection|disorder)\s*$")


def read_gold(lines: Sequence[str], name: StrPath, sources: Sequence[str] | None = None) -> Gold:
    """From a truth file's lines, and those of the input file if there is one."""
    truth = parse_cged(lines, name)
    # Only the tasks of 2014 and 2015 spell their types out.
    year = 2015 if any(map(_SPELLED_TYPE.search, lines)) else 2016
    gold = Gold.from_cged(truth, sources and texts_for(list(truth), sources), year)
    if alone := undiagnosed(lines):
        gold._notes.append(f"{name}, {describe_lines(alone)}: an ID without a diagnosis, so it is left out")
    return gold


def make_gold(references: Sequence[Any], sources: Sequence[str] | None) -> Gold:
    """From each unit's errors, or from the column `edits`, which has a list for each annotator or none."""

    def is_annotator(item: object) -> bool:
        return isinstance(item, list) and all(isinstance(edit, Mapping) for edit in item)

    if any(isinstance(entry, list) and any(map(is_annotator, entry)) for entry in references):
        references = [entry[0] if entry else None for entry in references]
    truth = {
        str(n): None if errors is None else to_diagnoses(errors) for n, errors in enumerate(references, 1)
    }
    return Gold.from_cged(truth, sources)


class Cged(LevelMetric):
    """F1 at `level`: by default position, or identification where the gold has no positions.

    Under the rules of 2014 and 2015, a wrong type or position in a wrong sentence is only a miss. The
    correction level is that of 2021: every candidate is an answer, and every one in the truth is wanted.
    """

    name = "cged"
    hypothesis_kind: ClassVar[str] = "cged"

    def __init__(
        self,
        gold: Gold,
        *,
        level: Annotated[Level | None, "the level that ranks (default: position)"] = None,
        candidates: Annotated[
            int | None, "count only the first N corrections of an error (default: all)"
        ] = None,
        year: int | None = None,
    ):
        if gold.diagnoses is None:
            raise InputError("the cged metric needs a CGED truth file as its gold")
        if candidates is not None and candidates < 1:
            raise InputError(f"candidates must be at least 1, not {candidates}")
        self.truth, self.candidates = gold.diagnoses, candidates
        errors = [error for errors in self.truth for error in errors or ()]
        self.levels = ["detection", "identification"] + ["position"] * any(error.start for error in errors)
        self.level, self.early = level or self.levels[-1], (year or gold.year) < 2016
        self.levels += ["correction"] * any(error.corrections for error in errors)
        if self.level not in self.levels:
            raise InputError(f"this gold has no level {level!r}; choose from {', '.join(self.levels)}")
        super().__init__(gold, f"CGED {self.level} F1")
        fields = 4 if self.level == "correction" else 3
        truth = [None if own is None else sorted(error[:fields] for error in own) for own in self.truth]
        self.options |= {"level": self.level, "rules": 2015 if self.early else 2016}
        self.options |= {"candidates": candidates} if candidates else {}
        self.options |= {"gold": digest((gold.ids, truth)), "refs": 1}

    def _items(self, errors: Sequence[Diagnosis], candidates: int | None = None) -> list[set[object]]:
        items: list[set[object]] = [
            {True for _ in errors},
            {error.type for error in errors},
            {error[:3] for error in errors},
            {(*error[:3], text) for error in errors for text in error.corrections[:candidates]},
        ]
        return items[: len(self.levels)]

    def _tallies(self, answer: Sequence[Diagnosis], truth: Sequence[Diagnosis] | None) -> list[Tally]:
        if truth is None:
            return [Tally()] * len(self.levels)
        return [
            Tally(
                tp=len(said & wanted),
                fp=0 if self.early and wanted else len(said - wanted),
                fn=len(wanted - said),
                tn=not (answer or truth),
                answers=len(said) or 1,
                false_alarms=bool(answer and not truth),
            )
            for said, wanted in zip(self._items(answer, self.candidates), self._items(truth), strict=True)
        ]

    def statistics(self, checked: Checked) -> Table:
        return np.array(list(map(self._tallies, checked.hypotheses, self.truth)), np.int64)

    def summarise(self, statistics: Table) -> Summary:
        summary = super().summarise(statistics)
        if "correction" not in self.levels:
            return summary
        total = sum(row["f1"] for row in summary.by_type.values()) - summary.details["false_positive_rate"]
        return summary._replace(details={**summary.details, "overall": total / 4})
