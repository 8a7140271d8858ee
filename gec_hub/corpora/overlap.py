"""Finding test sentences in training data."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gec_hub.core import LANGUAGES, Example
from gec_hub.corpora.splitting import match_key
from gec_hub.text import split_sentences

SHORTEST_PART = 8
"""A sentence inside a longer test unit counts only from this many letters: greetings are everywhere."""


class Overlap(NamedTuple):
    """`row` counts test rows from 1. `side` is the training example's `source` or `reference`."""

    row: int
    test: Example
    train: Example
    side: str


def _sentence_keys(text: str, example: Example) -> list[str]:
    if example.unit == "word" or example.language not in LANGUAGES:
        return []
    parts = [line[a:b] for line in text.split("\n") for a, b in split_sentences(line, example.language)]
    return [match_key(part) for part in parts] if len(parts) > 1 else []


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
        parts = {key for key in _sentence_keys(example.source, example) if len(key) >= SHORTEST_PART}
        for key in (parts | {match_key(example.source)}) - {""}:
            wanted.setdefault(key, []).append((row, example))
    found: dict[int, Overlap] = {}
    for example in train:
        for side, text in _texts(example):
            for key in (match_key(text), *_sentence_keys(text, example)):
                for row, tested in wanted.pop(key, ()):
                    found.setdefault(row, Overlap(row, tested, example, side))
    return [found[row] for row in sorted(found)]
