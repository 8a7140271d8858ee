"""Error detection, by token and by sentence."""

from typing import Annotated, ClassVar

import numpy as np

from gec_hub.metrics.counts import CountMetric, Counts
from gec_hub.metrics.gold import Gold, digest
from gec_hub.metrics.hypothesis import Checked
from gec_hub.metrics.levels import LevelMetric, Table


class TokenDetection(CountMetric):
    """P, R and F0.5 on the tokens labelled incorrect (Rei and Yannakoudakis 2016)."""

    name = "detection"
    title = "Token detection"
    hypothesis_kind = "labels"

    def __init__(self, gold: Gold, *, beta: Annotated[float, "the weight of recall in F"] = 0.5):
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


class SentenceDetection(LevelMetric):
    """Accuracy, false-positive rate, P, R and F1 on whether each sentence has an error."""

    name = "sentence_detection"
    hypothesis_kind: ClassVar[str] = "flags"

    def __init__(self, gold: Gold):
        super().__init__(gold, "Sentence detection F1")
        self.options |= {"gold": digest((gold.sources, gold.flags)), "refs": 1}

    def statistics(self, checked: Checked) -> Table:
        said, wrong = np.array(checked.hypotheses, np.bool_), np.array(self.gold.flags, np.bool_)
        columns = [
            said & wrong,
            said & ~wrong,
            ~said & wrong,
            ~said & ~wrong,
            np.ones_like(said),
            said & ~wrong,
        ]
        return np.stack(columns, axis=1).astype(np.int64)[:, None]
