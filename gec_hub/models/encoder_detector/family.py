"""Training rows for the encoder detector."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import torch
from pydantic import PositiveInt

from gec_hub.core import Unit, token_labels
from gec_hub.models.batching import IGNORE, pad
from gec_hub.models.detection import LABELS
from gec_hub.models.encoder import EncoderFamily, EncoderOptions
from gec_hub.models.encoder_detector.model import EncoderDetectorModel
from gec_hub.models.encoder_detector.predictor import EncoderDetector
from gec_hub.models.family import Pair, Row
from gec_hub.models.torch_network import tensors


class EncoderDetectorOptions(EncoderOptions):
    head_size: PositiveInt = 300


class EncoderDetectorFamily(EncoderFamily):
    options_class = EncoderDetectorOptions
    model_class = EncoderDetectorModel
    predictor_class = EncoderDetector
    description = (
        "A pretrained encoder with a tanh layer and a softmax on each token's first subword, which give the "
        "probability that the token is wrong. An omission is marked on the token after it."
    )

    @classmethod
    def create(cls, options: Any, language: str, unit: Unit, pairs: Iterable[Pair]) -> Self:
        settings = {"language": language, "unit": unit, "head_size": options.head_size, **LABELS}
        model, tokenizer = EncoderDetectorModel.create(options, **settings)
        model.head.start_at_prior()
        return cls(model, tokenizer)

    def encode(self, pairs: Sequence[Pair]) -> list[Row]:
        labels = [token_labels(len(pair.source), pair.edits) for pair in pairs]
        return [
            Row(len(w.input_ids), w.end - w.start, (w, labels[w.sentence][w.start : w.end]))
            for w in self.predictor.windows([pair.source for pair in pairs])
        ]

    def collate(self, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
        windows, labels = zip(*(row.features for row in rows), strict=True)
        return {**tensors(self.predictor.windows.collate(windows)), "labels": pad(labels, IGNORE)}


FAMILY = EncoderDetectorFamily
