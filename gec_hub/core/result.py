"""Scores, and the one record that the command's JSON, model cards and the leaderboard share."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from gec_hub.core.errors import InputError, check_format

RESULT_FORMAT = 1
_EMPTY: Mapping[str, Any] = MappingProxyType({})


def percent(value: float) -> str:
    return f"{100 * value:.2f}"


class Signature(NamedTuple):
    """Two scores may be compared exactly when their `comparable` parts are equal.

    `comparable` names the metric, its version and options, and the gold. `provenance` says how this
    one score was made: retokenising and package versions.
    """

    comparable: str
    provenance: str

    def __str__(self) -> str:
        return f"{self.comparable} ; {self.provenance}"

    @classmethod
    def parse(cls, text: str) -> "Signature":
        comparable, _, provenance = text.partition(" ; ")
        return cls(comparable, provenance)


class Score(NamedTuple):
    """One metric's verdict on one system. Values are fractions."""

    label: str
    """What `value` is, for a table's heading: "M² F0.5"."""
    value: float
    signature: Signature
    details: Mapping[str, float] = _EMPTY
    """The metric's other figures, such as precision, recall, tp, fp and fn."""
    by_type: Mapping[str, Mapping[str, float]] = _EMPTY
    """Figures per error type or category."""
    interval: tuple[float, float] | None = None
    """The 95% bootstrap interval of `value`."""
    samples: tuple[float, ...] = ()
    """`value` on each bootstrap resample. Comparable scores share their resamples, so these pair up."""
    sentences: tuple[Mapping[str, Any], ...] = ()
    """Figures per sentence, when asked for. Some metrics add lists, such as the edits that they counted."""
    by_group: Mapping[str, Mapping[str, float]] = _EMPTY
    """For each grouping that was asked for, such as CEFR level, `value` on each group's sentences alone."""

    def to_dict(self, *, samples: bool = True) -> dict[str, Any]:
        optional = {
            "interval": self.interval and list(self.interval),
            "by_type": {name: dict(figures) for name, figures in self.by_type.items()},
            "by_group": {name: dict(values) for name, values in self.by_group.items()},
            "sentences": [dict(figures) for figures in self.sentences],
            "samples": samples and list(self.samples),
        }
        fixed = {"value": self.value, **self.details, "label": self.label, "signature": str(self.signature)}
        return fixed | {key: value for key, value in optional.items() if value}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> "Score":
        interval = record.get("interval")
        return cls(
            label=record["label"],
            value=record["value"],
            signature=Signature.parse(record["signature"]),
            details={key: value for key, value in record.items() if key not in cls._fields},
            by_type=record.get("by_type", {}),
            interval=interval and tuple(interval),
            samples=tuple(record.get("samples", ())),
            sentences=tuple(record.get("sentences", ())),
            by_group=record.get("by_group", {}),
        )


class Result(NamedTuple):
    """A system's scores on one test set, by metric name. The first is the one that ranks."""

    system: str
    scores: Mapping[str, Score]
    task: str | None = None
    notes: tuple[str, ...] = ()
    """What the scorer noticed in the hypothesis. Notes name lines and never quote text."""
    metadata: Mapping[str, Any] = _EMPTY
    """What the owner declares, such as team and training data."""

    @property
    def main(self) -> Score:
        return next(iter(self.scores.values()))

    def to_dict(self, *, samples: bool = True) -> dict[str, Any]:
        scores = {name: score.to_dict(samples=samples) for name, score in self.scores.items()}
        optional = {"task": self.task, "notes": list(self.notes), "metadata": dict(self.metadata)}
        present = {key: value for key, value in optional.items() if value}
        return {"system": self.system, "scores": scores, **present, "format": RESULT_FORMAT}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> "Result":
        try:
            check_format(record["format"], RESULT_FORMAT, "result")
            return cls(
                system=record["system"],
                scores={name: Score.from_dict(score) for name, score in record["scores"].items()},
                task=record.get("task"),
                notes=tuple(record.get("notes", ())),
                metadata=record.get("metadata", {}),
            )
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"not a gec_hub result: a field is missing or malformed ({error})") from error
