"""Any Hub decoder-only model, through its public `forward`."""

from collections.abc import Mapping, Sequence
from inspect import signature
from itertools import takewhile
from typing import Any, NamedTuple

import torch
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from gec_hub.models.batching import pad
from gec_hub.models.decoding.protocol import Feed

States = list[list[torch.Tensor]]
"""For each layer, keys and values of [rows, heads, positions, size]."""


def can_draft(network: Any) -> bool:
    """A rejected draft can be taken back out of attention's cache, but not out of a recurrent state."""
    arguments = signature(network.forward).parameters
    if not {"cache", "position_ids", "logits_to_keep"} <= arguments.keys():
        return False
    kinds = {type(layer) for layer in DynamicCache(config=network.config).layers}
    return kinds <= {DynamicLayer, DynamicSlidingWindowLayer}


def _states(cache: Any) -> States:
    return [[layer.keys, layer.values] for layer in cache.layers]


class Opening(NamedTuple):
    """The tokens that all the prompts begin with, such as the instruction and examples, read once."""

    ids: Sequence[int] = ()
    states: Sequence[Sequence[torch.Tensor]] = ()

    @classmethod
    @torch.no_grad()
    def read(cls, network: Any, ids: Sequence[int]) -> "Opening":
        if not ids:
            return cls()
        tokens = torch.tensor([ids], device=network.device)
        return cls(
            ids, _states(network(tokens, cache=DynamicCache(), use_cache=True, logits_to_keep=1).cache)
        )


class CausalDecoder:
    """Rows advance at their own pace. Before each pass, their caches are lined up at the right."""

    def __init__(self, network: Any, prompts: Sequence[Sequence[int]], opening: Opening):
        self.network, self.prompts = network, prompts
        columns = zip(opening.ids, *(prompt[:-1] for prompt in prompts), strict=False)
        shared = len(list(takewhile(lambda tokens: len(set(tokens)) == 1, columns)))
        self.states = [[state[:, :, :shared] for state in layer] for layer in opening.states if shared]
        # For each row, its place in `states`, and the position there of its first token.
        self.places = dict.fromkeys(range(len(prompts)), (0, 0))
        self.shared: int | None = shared

    def ready(self, lengths: Mapping[int, int]) -> list[int]:
        return list(lengths)

    def _cache(self, rows: Sequence[int], lengths: torch.Tensor) -> Any:
        """The first `lengths` tokens of each row, which leaves rejected drafts behind."""
        width = int(lengths.max())
        if len(rows) == 1:
            place, first = self.places[rows[0]]
            kept = [[s[place, None, :, first : first + width] for s in layer] for layer in self.states]
            return DynamicCache(kept or None)
        places, firsts = torch.tensor([self.places[row] for row in rows], device=lengths.device).T
        columns = ((firsts + lengths - width)[:, None] + torch.arange(width, device=lengths.device)).clamp(0)
        kept = [[s[places[:, None], :, columns].transpose(1, 2) for s in layer] for layer in self.states]
        return DynamicCache(kept or None)

    def logits(self, feeds: Sequence[Feed]) -> torch.Tensor:
        device, rows = self.network.device, [feed.row for feed in feeds]
        known = [[*self.prompts[feed.row], *feed.known[1:]] for feed in feeds]
        read = [len(own) - 1 if self.shared is None else self.shared for own in known]
        tokens = [[*own[start:], *feed.draft] for own, start, feed in zip(known, read, feeds, strict=True)]
        lengths, past, width = torch.tensor(read, device=device), max(read), max(map(len, tokens))
        positions = lengths[:, None] + torch.arange(-past, width, device=device)
        last = torch.tensor(list(map(len, tokens)), device=device) + lengths - 1
        spans = [range(len(own) - len(feed.new), len(own)) for own, feed in zip(tokens, feeds, strict=True)]
        skipped = min(span.start for span in spans)
        output = self.network(
            input_ids=pad(tokens, 0).to(device),
            attention_mask=(positions >= 0).long(),
            position_ids=positions[:, past:].minimum(last[:, None]),
            cache=self._cache(rows, lengths),
            use_cache=True,
            logits_to_keep=width - skipped,
        )
        self.states, self.shared = _states(output.cache), None
        self.places = {row: (place, past - read[place]) for place, row in enumerate(rows)}
        both = zip(output.logits, spans, strict=True)
        return torch.cat([logits[span.start - skipped : span.stop - skipped] for logits, span in both])
