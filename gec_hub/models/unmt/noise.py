"""Conneau and Lample's noise on subwords. It draws from torch, which the loop seeds for each step."""

from collections.abc import Collection, Sequence

import torch

from gec_hub.models.batching import IGNORE

_HIDDEN = 0.15
_MASKED, _REPLACED = 0.8, 0.1


def _places(ids: Sequence[int], special: Collection[int]) -> list[int]:
    return [index for index, token in enumerate(ids) if token not in special]


def hidden_count(ids: Sequence[int], special: Collection[int]) -> int:
    size = len(_places(ids, special))
    return size and max(1, round(_HIDDEN * size))


def hide(
    ids: Sequence[int], special: Collection[int], mask_id: int, vocabulary: int
) -> tuple[list[int], list[int]]:
    """A masked LM's inputs and labels. A hidden token is masked, replaced by a random one, or left."""
    inputs, labels, places = list(ids), [IGNORE] * len(ids), _places(ids, special)
    chosen = torch.randperm(len(places))[: hidden_count(ids, special)].tolist()
    for index, draw in zip(chosen, torch.rand(len(chosen)).tolist(), strict=True):
        place = places[index]
        labels[place] = ids[place]
        if draw < _MASKED:
            inputs[place] = mask_id
        elif draw < _MASKED + _REPLACED:
            inputs[place] = int(torch.randint(vocabulary, ()))
    return inputs, labels


def damage(
    ids: Sequence[int], special: Collection[int], mask_id: int, drop: float, mask: float, shuffle: int
) -> list[int]:
    """Move each token fewer than `shuffle` places, drop some, and mask some of the rest. One always stays."""
    places = _places(ids, special)
    if not places:
        return list(ids)
    inner = torch.tensor(ids[places[0] : places[-1] + 1])
    size = len(inner)
    inner = inner[(torch.arange(size) + shuffle * torch.rand(size)).argsort()]
    draws = torch.rand(size)
    inner = inner[(draws >= drop) | (draws == draws.max())]
    inner[torch.rand(len(inner)) < mask] = mask_id
    return [*ids[: places[0]], *inner.tolist(), *ids[places[-1] + 1 :]]
