"""Batches of similar length, so that next to nothing is spent on padding."""

from collections.abc import Iterator, Sequence

import torch

from gec_hub.models.network import padded

IGNORE = -100
"""The label of a position that adds nothing to the loss."""

# A CPU is fastest while a batch's activations stay in its cache; a GPU needs more to be kept busy.
_CPU_TOKENS, _GPU_TOKENS = 768, 32768
_CPU_PADDING = 32
# The logits of one token over a multilingual vocabulary, with their softmax, and as much again to spare.
_BYTES_A_TOKEN = 4 << 20


def pad(rows: Sequence[Sequence[int]], value: int) -> torch.Tensor:
    return torch.from_numpy(padded(rows, value))


def _accelerator_tokens(device: torch.device) -> int:
    """As many as the free memory holds."""
    try:
        free, _ = torch.accelerator.get_memory_info(device)
    except RuntimeError:  # Not every accelerator can tell.
        return _CPU_TOKENS
    return min(max(free // _BYTES_A_TOKEN, 1), _GPU_TOKENS)


def by_length(lengths: Sequence[int], device: torch.device) -> Iterator[list[int]]:
    """Batches of indices for prediction, longest first."""
    tokens = _CPU_TOKENS if device.type == "cpu" else _accelerator_tokens(device)
    spare = _CPU_PADDING if device.type == "cpu" else tokens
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
