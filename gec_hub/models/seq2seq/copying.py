"""First weights for a T5 from scratch, from which it soon learns to copy.

A corrector mostly copies. To do that, a T5 must find each token's neighbours and carry a source token to
its output layer, and from the library's random weights that takes thousands of steps.
"""

from typing import Any

import torch
from torch import nn
from transformers.models.t5.modeling_t5 import T5Attention

_PEAK, _GAIN = 6.0, 3.0


def _attend_to_neighbours(attention: Any) -> None:
    """All heads but the last each start on one near token: -1, +1, -2, ..., or -1, -2, ... in a decoder."""
    both_ways, heads = not attention.is_decoder, attention.n_heads
    offsets = [(n // 2 + 1) * (1 if n % 2 else -1) if both_ways else -(n + 1) for n in range(heads - 1)]
    sizes = attention.relative_attention_num_buckets, attention.relative_attention_max_distance
    buckets = attention._relative_position_bucket(torch.tensor(offsets, dtype=torch.long), both_ways, *sizes)
    attention.relative_attention_bias.weight[buckets, torch.arange(heads - 1)] += _PEAK


def _pass_tokens_on(attention: Any) -> None:
    """What is attended to arrives unturned (Trockman and Kolter 2023, mimetic initialisation)."""
    nn.init.orthogonal_(attention.v.weight)
    attention.o.weight.copy_(_GAIN * attention.v.weight.T)


@torch.no_grad()
def prepare_to_copy(model: nn.Module) -> None:
    for name, module in model.named_modules():
        if isinstance(module, T5Attention) and module.has_relative_attention_bias:
            _attend_to_neighbours(module)
        elif name.endswith("EncDecAttention"):
            _pass_tokens_on(module)
