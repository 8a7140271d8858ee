"""A masked model as a reader of text that is not masked.

It was also trained to restore pieces that had been replaced at random, so one pass shows which it doubts.
"""

from collections.abc import Sequence
from typing import Any

import torch

from gec_hub.core import batched

_WINDOW, _BATCH = 128, 8


class MaskedModel:
    def __init__(self, model: Any, tokenizer: Any):
        self.model, self.tokenizer = model.eval(), tokenizer

    @torch.inference_mode()
    def _probabilities(self, windows: Sequence[list[int]]) -> list[list[float]]:
        """Of each piece that stands in each window."""
        rows = [[self.tokenizer.cls_token_id, *ids, self.tokenizer.sep_token_id] for ids in windows]
        inputs = self.tokenizer.pad({"input_ids": rows}, padding_side="right", return_tensors="pt")
        inputs = inputs.to(self.model.device)
        logits = self.model(**inputs).logits.float()
        own = (logits.gather(-1, inputs["input_ids"][..., None])[..., 0] - logits.logsumexp(-1)).exp()
        return [row[1 : 1 + len(ids)] for row, ids in zip(own.tolist(), windows, strict=True)]

    def doubts(self, texts: Sequence[str]) -> list[list[tuple[int, int, float]]]:
        """For each text: every piece's span, and the probability that another should stand there."""
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        encoded = self.tokenizer(list(texts), return_offsets_mapping=True, **options)
        windows = {
            (number, start): ids[start : start + _WINDOW]
            for number, ids in enumerate(encoded["input_ids"])
            for start in range(0, len(ids), _WINDOW)
        }
        doubts = [[0.0] * len(ids) for ids in encoded["input_ids"]]
        for keys in batched(sorted(windows, key=lambda key: -len(windows[key])), _BATCH):
            for (number, start), row in zip(
                keys, self._probabilities([windows[key] for key in keys]), strict=True
            ):
                doubts[number][start : start + len(row)] = [1 - probability for probability in row]
        return [
            [(start, end, doubt) for (start, end), doubt in zip(spans, own, strict=True)]
            for spans, own in zip(encoded["offset_mapping"], doubts, strict=True)
        ]
