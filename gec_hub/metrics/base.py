"""What every metric provides: statistics per sentence, then its own reduction of them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from gec_hub.core import Edit, LimitError
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import Checked

MAX_TOKENS = 5000
"""The longest sentence that a metric aligns: its tables grow with the square of this."""


def refuse_long(lengths: Any, sentences: Any, unit: str, limit: int = MAX_TOKENS) -> None:
    for index in np.flatnonzero(np.asarray(lengths) > limit)[:1]:
        raise LimitError(
            f"this line, its source or its reference has {lengths[index]:,} {unit}, and the limit is "
            f"{limit:,}; put one sentence on each line, and repair output that loops",
            line=int(sentences[index]) + 1,
        )


class Summary(NamedTuple):
    value: float
    details: Mapping[str, float]
    by_type: Mapping[str, Mapping[str, float]]


class Metric(ABC):
    """A metric bound to one gold. Its keyword-only arguments are its options: see `metrics.options`."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raised whenever any score changes."""
    hypothesis_kind: ClassVar[str] = "text"
    needs_references: ClassVar[bool] = True
    """A reference-free metric reads only `gold.sources`."""
    higher_is_better: ClassVar[bool] = True
    needs_model: ClassVar[bool] = False
    """Whether scoring runs a neural model, which may have to be downloaded."""

    def __init__(self, gold: Gold, label: str):
        self.gold, self.label = gold, label
        self.options: dict[str, Any] = {}
        """Everything that makes scores differ, the gold's hash included, for the signature."""

    def prepare(self, systems: Sequence[Checked]) -> None:  # noqa: B027
        """Do the work that several systems share, before `statistics` is called on each."""

    def provenance(self, checked: Checked) -> dict[str, Any]:
        """How this metric made one score, beyond its options."""
        return {}

    def notes(self, checked: Checked) -> Sequence[str]:
        """What the user should know about how this metric read one hypothesis."""
        return ()

    def edits(self, checked: Checked, statistics: Any) -> list[list[tuple[Edit, bool]]] | None:
        """Where the metric counts edits: those of each sentence, and whether each was a true positive."""
        return None

    @abstractmethod
    def statistics(self, checked: Checked) -> Any:
        """Counts per sentence and reference."""

    @abstractmethod
    def summarise(self, statistics: Any) -> Summary:
        """The score of the whole corpus."""

    @abstractmethod
    def resample(self, statistics: Any, rows: Any) -> Any:
        """The value of each corpus made of the sentences that a row of `rows` lists, in that order."""

    @abstractmethod
    def sentences(self, statistics: Any) -> list[dict[str, float]]:
        """Figures for each sentence."""
