"""What the detectors share: their head, their loss, and the way from probabilities to spans."""

import math
from abc import abstractmethod
from collections.abc import Sequence

import torch
from torch import nn
from transformers.modeling_outputs import TokenClassifierOutput

from gec_hub.core import Edit
from gec_hub.models.batching import IGNORE
from gec_hub.models.family import DetectorFamily, Sentences, Thresholds

LABELS = {"id2label": {0: "c", 1: "i"}, "label2id": {"c": 0, "i": 1}}
DEFAULT_THRESHOLDS = {"threshold": 0.5}
_PRIOR = 0.05


class DetectionHead(nn.Module):
    """A tanh layer, then the logits of "correct" and "incorrect" (Arai 2020, equations 3.14 and 3.15)."""

    def __init__(self, width: int, size: int):
        super().__init__()
        self.hidden, self.output = nn.Linear(width, size), nn.Linear(size, 2)

    def start_at_prior(self) -> None:
        """Begin by expecting few errors. Learning that instead drives the tanh layer into saturation."""
        self.output.bias.data[1] = math.log(_PRIOR / (1 - _PRIOR))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return self.output(self.hidden(states).tanh())


def classified(logits: torch.Tensor, labels: torch.Tensor | None) -> TokenClassifierOutput:
    if labels is None:
        return TokenClassifierOutput(logits=logits)
    loss = nn.functional.cross_entropy(logits.flatten(0, 1).float(), labels.flatten(), ignore_index=IGNORE)
    return TokenClassifierOutput(loss=loss, logits=logits)


def flagged_spans(probabilities: Sequence[float], threshold: float) -> list[Edit]:
    """Each run of tokens above the threshold, with the highest probability in it."""
    spans: list[Edit] = []
    for index, probability in enumerate(probabilities):
        if probability > threshold:
            start = index
            if spans and spans[-1].end == index:
                previous = spans.pop()
                start, probability = previous.start, max(probability, previous.confidence or 0.0)
            spans.append(Edit(start, index + 1, None, confidence=probability))
    return spans


class WordDetector(DetectorFamily):
    @abstractmethod
    def probabilities(self, sentences: Sentences) -> list[list[float]]:
        """For each token, the probability that it is wrong."""

    def weigh(self, sentences: Sentences) -> tuple[list[list[Edit]], list[list[float]]]:
        """What `detect` and `probabilities` give, from one pass."""
        rows = self.probabilities(sentences)
        return [flagged_spans(row, self.model.config.thresholds["threshold"]) for row in rows], rows

    def _wrong(self, **batch: torch.Tensor) -> torch.Tensor:
        with torch.no_grad():
            return self.model(**batch).logits.float().softmax(-1)[..., 1]

    def predict(self, sentences: Sentences, settings: Sequence[Thresholds]) -> list[list[list[Edit]]]:
        rows = self.probabilities(sentences)
        return [[flagged_spans(row, setting["threshold"]) for row in rows] for setting in settings]
