"""How much of a text a system changes. On text that is already right, that is its rate of false alarms."""

from typing import Any

import numpy as np

from gec_hub.metrics.base import Metric, Summary
from gec_hub.metrics.gold import Gold, digest
from gec_hub.metrics.hypothesis import Checked


class Changed(Metric):
    """The share of sentences whose tokens differ from the source's. Lower is better."""

    name = "changed"
    needs_references = False
    higher_is_better = False

    def __init__(self, gold: Gold):
        super().__init__(gold, "Sentences changed")
        self.options |= {"gold": digest(gold.sources)}

    def statistics(self, checked: Checked) -> Any:
        sources, lines = self.gold.sources, checked.hypotheses
        touched = [index for index, line in enumerate(lines) if line != sources[index]]
        before, after = (self.gold.single_spaced([side[i] for i in touched]) for side in (sources, lines))
        changed = np.zeros(len(sources), np.bool_)
        changed[touched] = [old != new for old, new in zip(before, after, strict=True)]
        return changed

    def summarise(self, statistics: Any) -> Summary:
        return Summary(float(statistics.mean()), {"changed": int(statistics.sum())}, {})

    def resample(self, statistics: Any, rows: Any) -> Any:
        return statistics[rows].mean(axis=1)

    def sentences(self, statistics: Any) -> list[dict[str, float]]:
        return [{"changed": int(flag)} for flag in statistics.tolist()]
