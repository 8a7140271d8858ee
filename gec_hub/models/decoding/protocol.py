"""What a search takes and gives, and what it needs of a decoder."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import torch

from gec_hub.models.batching import pad


class Request(NamedTuple):
    input_ids: list[int]
    draft: list[int]
    """What the decoder would write if it changed nothing. It affects only the speed."""
    limit: int
    """The most tokens to write."""


class Output(NamedTuple):
    ids: list[int]
    probabilities: list[float]
    finished: bool
    """Whether the last token ends the sequence. If not, the limit cut it off."""


class Feed(NamedTuple):
    """One row's share of a pass. The decoder has already read all but the last of `known`."""

    row: int
    known: list[int]
    draft: list[int]

    @property
    def new(self) -> list[int]:
        return [self.known[-1], *self.draft]


class Decoder(Protocol):
    def ready(self, lengths: Mapping[int, int]) -> list[int]:
        """Which of the unfinished rows, given how many tokens each has, share the next pass."""

    def logits(self, feeds: Sequence[Feed]) -> torch.Tensor:
        """The scores after each of the feeds' `new` tokens, in order: [tokens, vocabulary]."""


def padded(rows: Sequence[Sequence[int]], value: int, device: Any = "cpu") -> dict[str, torch.Tensor]:
    """An encoder's arguments."""
    mask = pad([[1] * len(row) for row in rows], 0)
    return {"input_ids": pad(rows, value).to(device), "attention_mask": mask.to(device)}
