"""The encoder detector's configuration and network."""

from typing import Any

import torch
from transformers.modeling_outputs import TokenClassifierOutput

from gec_hub.models.detection import DetectionHead, classified
from gec_hub.models.encoder import EncoderConfig, EncoderModel
from gec_hub.models.encoder_detector.predictor import EncoderDetectorSpec
from gec_hub.models.pretrained import register


class EncoderDetectorConfig(EncoderConfig, EncoderDetectorSpec):
    model_type = "gec-encoder-detector"

    head_size: int = 300


class EncoderDetectorModel(EncoderModel):
    config_class = EncoderDetectorConfig

    def __init__(self, config: EncoderDetectorConfig):
        super().__init__(config)
        self.head = DetectionHead(config.encoder.hidden_size, config.head_size)
        self.post_init()

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        positions: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        **unused: Any,
    ) -> TokenClassifierOutput:
        return classified(self.head(self.word_states(input_ids, attention_mask, positions)), labels)


register(EncoderDetectorModel)
