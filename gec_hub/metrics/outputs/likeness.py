"""How alike two texts are, however they are spaced."""

import re
from typing import NamedTuple

from rapidfuzz.distance import Indel

_UNSPACED = "\u0e00-\u0eff\u3041-\u30ff\u3400-\u9fff"
ATOM = re.compile(rf"[^\W{_UNSPACED}]+|``|''|\S")
"""A word, a mark, or one character of a language without spaces."""
UNSPACED = re.compile(f"[{_UNSPACED}]")
_PLAIN_QUOTES = {"``": '"', "''": '"', "“": '"', "”": '"', "’": "'", "‘": "'"}


def atoms(text: str) -> list[str]:
    return [_PLAIN_QUOTES.get(atom) or atom.lower() for atom in ATOM.findall(text)]


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


class Likeness(NamedTuple):
    """Compares texts with one source."""

    words: list[str]
    characters: str

    @classmethod
    def of(cls, source: str) -> "Likeness":
        words = atoms(source)
        return cls(words, "".join(words))

    def to(self, words: list[str]) -> float:
        """From 0 to 1. Words tell related text from unrelated, and characters see through misspellings."""
        by_word = Indel.normalized_similarity(self.words, words)
        return (by_word + Indel.normalized_similarity(self.characters, "".join(words))) / 2
