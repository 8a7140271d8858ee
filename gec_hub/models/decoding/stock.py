"""Any Hub encoder-decoder, through its public `forward`."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from transformers import DynamicCache, EncoderDecoderCache

from gec_hub.models.batching import pad
from gec_hub.models.decoding.protocol import Feed

# These are tested to take several tokens after a plain cache. The others read each prefix again.
CACHED = ("bart", "encoder-decoder", "m2m_100", "marian", "mbart", "pegasus")


class StockDecoder:
    """A stock cache has one length for all its rows. So the rows furthest behind run, and the others wait."""

    def __init__(self, network: Any, inputs: Mapping[str, torch.Tensor], limit: int):
        self.network, self.mask, self.limit = network, inputs["attention_mask"], limit
        self.encoded = network.get_encoder()(**inputs)
        self.cached = network.config.model_type in CACHED
        # For each layer, keys and values of [rows, heads, positions, size].
        self.own: list[list[torch.Tensor]] = []
        self.source: list[list[torch.Tensor]] = []

    def ready(self, lengths: Mapping[int, int]) -> list[int]:
        shortest = min(lengths.values())
        return [row for row, length in lengths.items() if length == shortest or not self.cached]

    def logits(self, feeds: Sequence[Feed]) -> torch.Tensor:
        rows, start = [feed.row for feed in feeds], len(feeds[0].known) - 1 if self.cached else 0
        tokens = [[*feed.known[start:], *feed.draft] for feed in feeds]
        memory = self.encoded.last_hidden_state
        output = self.network(
            encoder_outputs=type(self.encoded)(last_hidden_state=memory[rows]),
            attention_mask=self.mask[rows],
            decoder_input_ids=pad(tokens, feeds[0].known[0]).to(memory.device),
            use_cache=self.cached,
            **({"cache": self._cache(rows, start)} if self.cached else {}),
        )
        if self.cached:
            self._keep(output.cache, rows, start)
        spans = [slice(len(own) - len(feed.new), len(own)) for own, feed in zip(tokens, feeds, strict=True)]
        return torch.cat([logits[span] for logits, span in zip(output.logits, spans, strict=True)])

    def _cache(self, rows: list[int], length: int) -> Any:
        own = [[state[rows, :, :length] for state in layer] for layer in self.own]
        source = [[state[rows] for state in layer] for layer in self.source]
        return EncoderDecoderCache(DynamicCache(own or None), DynamicCache(source or None))

    def _keep(self, cache: Any, rows: list[int], start: int) -> None:
        written = [[layer.keys, layer.values] for layer in cache.self_attention_cache.layers]
        if not self.own:
            self.source = [[layer.keys, layer.values] for layer in cache.cross_attention_cache.layers]
            self.own = [
                [s.new_empty(*s.shape[:2], self.limit, s.shape[3]) for s in layer] for layer in written
            ]
        for stored, layer in zip(self.own, written, strict=True):
            for store, state in zip(stored, layer, strict=True):
                store[rows, :, start : state.shape[2]] = state[:, :, start:]
