"""Tagging a sentence again and again, until nothing changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any, NamedTuple, Protocol

import torch

from gec_hub.core import Edit, Unit
from gec_hub.models.batching import by_length
from gec_hub.models.decoding.protocol import padded
from gec_hub.models.gector.tags import KEEP, START, Verbs, apply_tags
from gec_hub.models.predictor import Sentences
from gec_hub.text import diff

_INCORRECT = 1


class Encoded(NamedTuple):
    ids: list[int]
    firsts: list[int | None]
    """The first piece of `$START` and of each word that fits, or None for a word that has no piece."""


class Reading(Protocol):
    """How a layout's models were given their sentences."""

    fewest_words: int
    stops_at_a_cycle: bool
    """Whether any earlier version of a sentence ends its passes, or only the last."""

    def __call__(self, words: Sequence[str]) -> Encoded: ...


@dataclass
class HubReading:
    """Split into words, between the encoder's special tokens, and cut at `max_length` pieces."""

    tokenizer: Any
    max_length: int
    fewest_words: int = 1
    stops_at_a_cycle: bool = False

    def __call__(self, words: Sequence[str]) -> Encoded:
        kept = [START, *words[: self.max_length]]
        found = self.tokenizer(kept, is_split_into_words=True, truncation=True, max_length=self.max_length)
        firsts = {word: at for at, word in reversed(list(enumerate(found.word_ids())))}
        return Encoded(found["input_ids"], [firsts.get(word) for word in range(len(kept))])


@dataclass
class GrammarlyReading:
    """One line without special tokens: 50 words, of 5 pieces each or as many fewer as 80 pieces allow."""

    tokenizer: Any
    fewest_words: int = 3
    stops_at_a_cycle: bool = True

    def __call__(self, words: Sequence[str]) -> Encoded:
        kept = [START, *words[:50]]
        found = self.tokenizer(" ".join(kept), add_special_tokens=False, return_offsets_mapping=True)
        owners = [number for number, word in enumerate(kept) for _ in range(len(word) + bool(number))]
        both = zip(found["input_ids"], found["offset_mapping"], strict=True)
        grouped = groupby(both, lambda piece: owners[max(piece[1][1] - 1, 0)])
        by_word = {word: [token for token, _ in own] for word, own in grouped}
        pieces = [by_word.get(word, []) for word in range(len(kept))]
        most = next((n for n in (5, 4, 3, 2) if sum(len(own[:n]) for own in pieces) <= 80), 1)
        pieces = [own[:most] for own in pieces]
        starts = accumulate(map(len, pieces), initial=0)
        firsts = [start if own else None for start, own in zip(starts, pieces, strict=False)]
        return Encoded([token for own in pieces for token in own], firsts)


class Network(torch.nn.Module):
    def __init__(self, encoder: Any, tags: int, flags: int):
        super().__init__()
        self.encoder = encoder
        self.tags = torch.nn.Linear(encoder.config.hidden_size, tags)
        self.flags = torch.nn.Linear(encoder.config.hidden_size, flags)

    def forward(self, inputs: dict[str, torch.Tensor], places: torch.Tensor) -> list[torch.Tensor]:
        """The probabilities of the tags, and of correct and incorrect, at each row and piece of `places`."""
        states = self.encoder(**inputs).last_hidden_state[places[:, 0], places[:, 1]]
        return [head(states).float().softmax(-1) for head in (self.tags, self.flags)]


@dataclass
class Gector:
    network: Network
    read: Reading
    pad: int
    labels: Sequence[str]
    verbs: Verbs
    keep_confidence: float
    min_error_probability: float
    passes: int
    language: str = "en"
    unit: Unit = "word"

    @torch.no_grad()
    def _tag_batch(self, rows: Sequence[Encoded]) -> list[list[str]]:
        device, least = self.network.encoder.device, self.min_error_probability
        places = [(number, at) for number, row in enumerate(rows) for at in row.firsts if at is not None]
        inputs = padded([row.ids for row in rows], self.pad, device)
        chances, flags = self.network(inputs, torch.tensor(places, device=device))
        chances[:, self.labels.index(KEEP)] += self.keep_confidence
        best, chosen = chances.max(-1)
        found = zip(best.tolist(), chosen.tolist(), flags[:, _INCORRECT].tolist(), strict=True)
        tags = []
        for row in rows:
            own = [(0.0, self.labels.index(KEEP), 0.0) if at is None else next(found) for at in row.firsts]
            wrong = any(doubt >= least for *_, doubt in own)
            tags.append([self.labels[tag] if wrong and chance >= least else KEEP for chance, tag, _ in own])
        return tags

    def _pass(self, sentences: Sentences) -> list[list[str]]:
        rows = [self.read([word.encode(errors="replace").decode() for word in words]) for words in sentences]
        tags: dict[int, list[str]] = {}
        for batch in by_length([len(row.ids) for row in rows], self.network.encoder.device):
            tags.update(zip(batch, self._tag_batch([rows[at] for at in batch]), strict=True))
        return [apply_tags(words, tags[at], self.verbs) for at, words in enumerate(sentences)]

    def correct(self, sentences: Sentences) -> list[list[Edit]]:
        versions = [[list(words)] for words in sentences]
        active = [own for own in versions if len(own[0]) >= self.read.fewest_words]
        for _ in range(self.passes):
            for own, words in zip(active, self._pass([own[-1] for own in active]), strict=True):
                own.append(words)
            active = [
                own for own in active if own[-1] not in own[0 if self.read.stops_at_a_cycle else -2 : -1]
            ]
        return [diff(own[0], own[-1]) for own in versions]
