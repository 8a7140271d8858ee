"""The quality estimator's configuration and network."""

from typing import Any, ClassVar

import torch
from torch import nn
from transformers import AutoModelForSequenceClassification
from transformers.modeling_outputs import SequenceClassifierOutput

from gec_hub.models.encoder import EncoderConfig, EncoderModel
from gec_hub.models.pretrained import register


class ImparaConfig(EncoderConfig):
    model_type = "gec-impara"
    default_thresholds: ClassVar[dict[str, float]] = {"threshold": 0.5}

    draws: int = 10


class ImparaModel(EncoderModel):
    config_class = ImparaConfig

    def __init__(self, config: ImparaConfig):
        super().__init__(config)
        self.head = nn.Sequential(nn.Linear(config.encoder.hidden_size, 1))
        self.post_init()

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        better: torch.Tensor | None = None,
        **unused: Any,
    ) -> SequenceClassifierOutput:
        """For the loss, sentences come in twos, and `better` has the row of each two's better one."""
        states, mask = self.word_states(input_ids, attention_mask, None), attention_mask.unsqueeze(-1)
        logits = self.head((states * mask).sum(1) / mask.sum(1)).float()
        if better is None:
            return SequenceClassifierOutput(logits=logits)
        return SequenceClassifierOutput((logits[better ^ 1] - logits[better]).sigmoid().mean(), logits)


register(ImparaModel)
AutoModelForSequenceClassification.register(ImparaConfig, ImparaModel, exist_ok=True)
