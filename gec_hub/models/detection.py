"""What the detectors share: their head and their loss."""

import math

import torch
from torch import nn
from transformers.modeling_outputs import TokenClassifierOutput

from gec_hub.models.batching import IGNORE

LABELS = {"id2label": {0: "c", 1: "i"}, "label2id": {"c": 0, "i": 1}}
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
