"""Tokens that remember where they came from."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_RUN = re.compile(r"\S+")


class Token(NamedTuple):
    """`text` is the original's code points [start, end). It is never empty and holds no white space."""

    text: str
    start: int
    end: int


def matches(pattern: re.Pattern[str], text: str) -> list[Token]:
    return [Token(match[0], *match.span()) for match in pattern.finditer(text)]


def split_on_spaces(text: str) -> list[Token]:
    """The tokens of text that is already tokenised."""
    return matches(_RUN, text)


def characters(text: str) -> list[Token]:
    return [Token(char, index, index + 1) for index, char in enumerate(text) if not char.isspace()]


def locate(words: Iterable[str], text: str) -> list[Token]:
    """Place a segmenter's words, which are the text's own characters in order, back in the text."""
    tokens, position = [], 0
    for word in " ".join(words).split():
        start = text.index(word, position)
        position = start + len(word)
        tokens.append(Token(word, start, position))
    return tokens
