"""Metrics that judge each sentence alone, and whose score is the mean."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np

from gec_hub.core import batched
from gec_hub.metrics.base import Metric, Summary
from gec_hub.metrics.gold import Gold, digest
from gec_hub.metrics.hypothesis import Checked

Dtype = Annotated[
    Literal["float32", "bfloat16"], "the models' number type; bfloat16 is faster on new hardware, and inexact"
]

Figures = dict[str, Any]
"""One sentence's `value`, and whatever explains it."""


class SentenceMetric(Metric):
    """A sentence that several systems write is judged once."""

    needs_model = True
    batch = 512
    """How many hypotheses are judged together. It bounds the memory."""

    def __init__(self, gold: Gold, label: str):
        super().__init__(gold, label)
        self._known: dict[tuple[int, str], Figures] = {}

    def describe_sources(self) -> dict[str, Any]:
        """The signature's fields for a reference-free metric."""
        return {"gold": digest([source.strip() for source in self.gold.sources]), "refs": 0}

    @abstractmethod
    def judge(self, pairs: Sequence[tuple[int, str]]) -> list[Figures]:
        """The figures of each hypothesis, given with the index of its source."""

    def prepare(self, systems: Sequence[Checked]) -> None:
        from tqdm import tqdm

        pairs = {pair for checked in systems for pair in enumerate(map(str.strip, checked.hypotheses))}
        new = sorted(pairs - self._known.keys())
        with tqdm(
            total=len(new), desc=self.name, unit=" sentences", disable=None, leave=False, delay=2
        ) as bar:
            for batch in batched(new, self.batch):
                self._known.update(zip(batch, self.judge(batch), strict=True))
                bar.update(len(batch))

    def statistics(self, checked: Checked) -> list[Figures]:
        self.prepare([checked])
        return [self._known[pair] for pair in enumerate(map(str.strip, checked.hypotheses))]

    def details(self, statistics: list[Figures]) -> dict[str, float]:
        """The corpus's figures beside its value."""
        return {}

    def summarise(self, statistics: list[Figures]) -> Summary:
        return Summary(mean(statistics, "value"), self.details(statistics), {})

    def resample(self, statistics: list[Figures], rows: np.ndarray) -> np.ndarray:
        return np.array([figures["value"] for figures in statistics])[rows].mean(axis=1)

    def sentences(self, statistics: list[Figures]) -> list[Figures]:
        return [dict(figures) for figures in statistics]


def mean(statistics: Sequence[Figures], name: str) -> float:
    return float(np.mean([figures[name] for figures in statistics]))
