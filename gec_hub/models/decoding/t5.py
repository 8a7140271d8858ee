"""A T5 decoder in which each row has its own position, so that no row waits for another.

The rows' new tokens are packed end to end for the linear layers, and padded only for attention. The
network's own modules do the arithmetic, so adapters and 8-bit layers apply.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention

from gec_hub.models.decoding.protocol import Feed


class _Packing:
    """For each packed token: its row, its place among the row's new tokens, and its position."""

    def __init__(self, feeds: Sequence[Feed], device: torch.device):
        tokens = [
            (token, row, place, len(feed.known) - 1 + place)
            for row, feed in enumerate(feeds)
            for place, token in enumerate(feed.new)
        ]
        self.ids, self.rows, self.places, self.positions = torch.tensor(tokens, device=device).T.contiguous()
        self.shape = len(feeds), 1 + max(len(feed.draft) for feed in feeds)
        self.length = 1 + max(token[-1] for token in tokens)
        self.full = len(tokens) == math.prod(self.shape)

    def spread(self, packed: torch.Tensor) -> torch.Tensor:
        if self.full:
            return packed.view(*self.shape, *packed.shape[1:])
        spread = packed.new_zeros(*self.shape, *packed.shape[1:])
        spread[self.rows, self.places] = packed
        return spread

    def pack(self, spread: torch.Tensor) -> torch.Tensor:
        return spread.flatten(0, 1) if self.full else spread[self.rows, self.places]


class T5Decoder:
    model_types = ("t5", "mt5")

    def __init__(self, network: Any, inputs: Mapping[str, torch.Tensor], limit: int):
        self.network, self.stack, config = network, network.decoder, network.config
        self.heads = config.num_heads, config.d_kv
        self.scale = config.d_model**-0.5 if getattr(config, "scale_decoder_outputs", False) else 1.0
        memory = network.encoder(**inputs).last_hidden_state
        self.rows, self.padding = list(range(len(memory))), inputs["attention_mask"].bool()[:, None, None]
        # For each layer, [rows, heads, positions, size]: its own keys and values, and then the source's.
        self.states = []
        for block in self.stack.block:
            cross = block.layer[1].EncDecAttention
            source = [
                linear(memory).unflatten(-1, self.heads).transpose(1, 2) for linear in (cross.k, cross.v)
            ]
            own = [source[0].new_zeros(len(memory), config.num_heads, limit, config.d_kv) for _ in range(2)]
            self.states.append([*own, *source])
        bias = self.stack.block[0].layer[0].SelfAttention.compute_bias(limit, limit)[0].to(source[0].dtype)
        self.bias = bias + torch.full_like(bias[0], -math.inf).triu(1)

    def ready(self, lengths: Mapping[int, int]) -> list[int]:
        """The last rows move into the places of finished ones, which copies the least."""
        size = len(lengths)
        if size < len(self.rows):
            free = [place for place in range(size) if self.rows[place] not in lengths]
            moved = [place for place in range(size, len(self.rows)) if self.rows[place] in lengths]
            for target, place in zip(free, moved, strict=True):
                self.rows[target] = self.rows[place]
                for held in (self.padding, *chain(*self.states)):
                    held[target] = held[place]
            self.states = [[state[:size] for state in layer] for layer in self.states]
            self.rows, self.padding = self.rows[:size], self.padding[:size]
        return self.rows

    def logits(self, feeds: Sequence[Feed]) -> torch.Tensor:
        packing = _Packing(feeds, self.bias.device)
        # What a rejected draft left in the cache lies in the future, which the bias hides.
        bias = self.bias[:, packing.spread(packing.positions), : packing.length].transpose(0, 1)
        hidden = self.stack.embed_tokens(packing.ids)
        for block, (keys, values, *source) in zip(self.stack.block, self.states, strict=True):
            own, cross, feed_forward = block.layer
            normed, attention = own.layer_norm(hidden), own.SelfAttention
            keys[packing.rows, :, packing.positions] = attention.k(normed).unflatten(-1, self.heads)
            values[packing.rows, :, packing.positions] = attention.v(normed).unflatten(-1, self.heads)
            past = [state[:, :, : packing.length] for state in (keys, values)]
            hidden = hidden + self._attend(attention, normed, past, bias, packing)
            normed = cross.layer_norm(hidden)
            hidden = hidden + self._attend(cross.EncDecAttention, normed, source, self.padding, packing)
            hidden = feed_forward(hidden)
        return self.network.lm_head(self.stack.final_layer_norm(hidden) * self.scale)

    def _attend(
        self,
        attention: Any,
        normed: torch.Tensor,
        states: Sequence[Any],
        mask: torch.Tensor,
        packing: _Packing,
    ) -> torch.Tensor:
        queries = packing.spread(attention.q(normed).unflatten(-1, self.heads)).transpose(1, 2)
        mixed = scaled_dot_product_attention(queries, states[0], states[1], mask, scale=1.0)
        return attention.o(packing.pack(mixed.transpose(1, 2)).flatten(1))
