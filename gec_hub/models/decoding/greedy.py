"""Aggressive decoding (Sun et al. 2021), in batches.

One pass of the decoder reads a stretch of the source as if it were the output. Each token that the model
would itself have chosen is kept, and so is its choice at the first that it would not. Every token kept is
the best after the ones before it, so the result is greedy search's.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from gec_hub.models.decoding.drafts import Drafter
from gec_hub.models.decoding.protocol import Decoder, Feed, Output, Request, padded
from gec_hub.models.decoding.settings import Settings, read_settings
from gec_hub.models.decoding.stock import StockDecoder
from gec_hub.models.decoding.t5 import T5Decoder

# A pass has a fixed cost, which its rows share, and whatever is drafted past an edit is wasted. So the best
# width falls with the root of the number of rows.
_CPU_WIDTH, _GPU_WIDTH = 20, 256


class _Row:
    def __init__(self, request: Request, settings: Settings):
        self.settings, self.limit = settings, request.limit
        self.drafter = Drafter([token for token in request.draft if token not in settings.ends])
        self.known = [settings.start]
        self.probabilities: list[float] = []
        self.finished = False

    @property
    def room(self) -> int:
        return 0 if self.finished else self.limit - len(self.probabilities)

    def accept(self, draft: Sequence[int], choices: Sequence[tuple[int, float]]) -> None:
        for drafted, (token, probability) in zip([*draft, None], choices, strict=True):
            if len(self.known) == 1 and self.settings.first is not None:
                token, probability = self.settings.first, 1.0
            self.known.append(token)
            self.probabilities.append(probability)
            self.drafter.follow(self.known)
            self.finished = token in self.settings.ends
            if token != drafted:
                return


def _choices(logits: torch.Tensor, settings: Settings) -> Iterator[tuple[int, float]]:
    logits = logits.float()
    if settings.banned:
        logits[:, settings.banned] = -math.inf
    best, tokens = logits.max(-1, keepdim=True)
    probabilities = logits.sub_(best).exp_().sum(-1).reciprocal_()
    return zip(tokens.flatten().tolist(), probabilities.tolist(), strict=True)


@torch.no_grad()
def drafted_search(
    decoder: Decoder, requests: Sequence[Request], settings: Settings, device: torch.device
) -> list[Output]:
    rows = [_Row(request, settings) for request in requests]
    budget = _CPU_WIDTH if device.type == "cpu" else _GPU_WIDTH
    while lengths := {index: len(row.known) for index, row in enumerate(rows) if row.room}:
        ready = decoder.ready(lengths)
        width = math.ceil(budget / math.sqrt(len(ready)))
        feeds = [Feed(i, rows[i].known, rows[i].drafter.propose(width)[: rows[i].room - 1]) for i in ready]
        choices = _choices(decoder.logits(feeds), settings)
        for feed in feeds:
            rows[feed.row].accept(feed.draft, [next(choices) for _ in range(len(feed.draft) + 1)])
    return [Output(row.known[1:], row.probabilities, row.finished) for row in rows]


@torch.no_grad()
def greedy_search(network: Any, requests: Sequence[Request]) -> list[Output]:
    """One batch through a Hub encoder-decoder, which is in evaluation mode."""
    settings = read_settings(network)
    inputs = padded([request.input_ids for request in requests], settings.pad, network.device)
    kind = T5Decoder if network.config.model_type in T5Decoder.model_types else StockDecoder
    decoder = kind(network, inputs, max(request.limit for request in requests))
    return drafted_search(decoder, requests, settings, network.device)
