"""Batches of similar length, so that next to nothing is spent on padding."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

IGNORE = -100
"""The label of a position that adds nothing to the loss."""

# A CPU is fastest while a batch's activations stay in its cache; a GPU needs more to be kept busy.
_CPU_TOKENS, _GPU_TOKENS = 768, 32768
_CPU_PADDING = 32


def pad(rows: Sequence[Sequence[int]], value: int) -> torch.Tensor:
    padded = np.full((len(rows), max(map(len, rows))), value, dtype=np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(padded)


def by_length(lengths: Sequence[int], device: torch.device) -> Iterator[list[int]]:
    """Batches of indices for prediction, longest first."""
    tokens, spare = (_CPU_TOKENS, _CPU_PADDING) if device.type == "cpu" else (_GPU_TOKENS, _GPU_TOKENS)
    batch: list[int] = []
    padding = 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batch:
            width = lengths[batch[0]]
            padding += width - lengths[index]
            if width * (len(batch) + 1) > tokens or padding > spare:
                yield batch
                batch, padding = [], 0
        batch.append(index)
    if batch:
        yield batch
