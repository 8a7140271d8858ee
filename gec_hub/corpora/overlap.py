"""Finding test sentences in training data."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gec_hub.core import Example
from gec_hub.corpora.splitting import match_key

SHORTEST_PART = 8
"""A sentence inside a longer unit counts only from this many letters: greetings are everywhere."""
# Cruder than a language's splitter, but it cuts raw and tokenised copies of a text at the same places.
_STOP = re.compile(r"[.!?。．！？\n]")


class Overlap(NamedTuple):
    """`row` counts test rows from 1. `side` is the training example's `source` or `reference`."""

    row: int
    test: Example
    train: Example
    side: str


def keys_of(text: str) -> set[str]:
    """What a text shares with any copy of it, or of one of its sentences."""
    parts = list(map(match_key, _STOP.split(text)))
    return {"".join(parts), *(part for part in parts if len(part) >= SHORTEST_PART)} - {""}


class HeldOut:
    """The sentences that a system is tuned and tested on, and so must not learn from."""

    def __init__(self, texts: Iterable[str] = ()):
        self._keys = {key for text in texts for key in keys_of(text)}

    def shares(self, *texts: str | None) -> bool:
        """Whether any of the texts has one of the sentences, whatever its spacing, punctuation and case."""
        if not self._keys:
            return False
        return any(not self._keys.isdisjoint(keys_of(text)) for text in set(texts) if text)


def _texts(example: Example) -> Iterator[tuple[str, str]]:
    yield "source", example.source
    for reference in example.references:
        if reference.text and reference.text != example.source:
            yield "reference", reference.text


def find_overlap(train: Iterable[Example], test: Iterable[Example]) -> list[Overlap]:
    """Each test row whose source is in the training data, ignoring spacing, punctuation, width and case.

    Units of several sentences also match sentence by sentence. Only `test` is held in memory.
    """
    wanted: dict[str, list[tuple[int, Example]]] = {}
    for row, example in enumerate(test, 1):
        for key in keys_of(example.source):
            wanted.setdefault(key, []).append((row, example))
    found: dict[int, Overlap] = {}
    for example in train:
        for side, text in _texts(example):
            for key in keys_of(text):
                for row, tested in wanted.pop(key, ()):
                    found.setdefault(row, Overlap(row, tested, example, side))
    return [found[row] for row in sorted(found)]
