"""A torch model as a `Network`."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch

from gec_hub.models.batching import by_length
from gec_hub.models.network import Arrays


def tensors(arrays: Arrays, device: Any = "cpu") -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


class TorchNetwork:
    workers, frozen = 1, False

    def __init__(self, model: Any):
        self.model = model

    def batches(self, lengths: Sequence[int]) -> Iterable[list[int]]:
        return by_length(lengths, self.model.device)

    @torch.no_grad()
    def __call__(self, inputs: Arrays) -> Arrays:
        if self.model.training:
            self.model.eval()
        outputs = self.model(**tensors(inputs, self.model.device))
        return {
            name: (tensor.float() if tensor.is_floating_point() else tensor).cpu().numpy()
            for name, tensor in outputs.items()
        }

    def buffer(self, name: str) -> np.ndarray:
        # Not `get_buffer`, which does not see through the wrapper that LoRA training puts around a head.
        owner, _, own = name.rpartition(".")
        array: np.ndarray = getattr(self.model.get_submodule(owner), own).cpu().numpy()
        return array
