"""What ChERRANT knows of each token, as the arrays from which the cost of a substitution follows."""

import string
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gec_hub.core.extras import naming_extras
from gec_hub.metrics.cherrant.tables import Tables

_MARKS = (
    "FF01 FF1F FF61 FF02-FF0D FF0F FF1A-FF1E FF20 FF3B-FF40 FF5B-FF60 FF62-FF64 3001 3003 300B-3011 "
    "3014-301F 2013 2014 2018 0027 201B-201F 2026 2027"
)
PUNCTUATION = string.punctuation + "".join(
    chr(code) for span in _MARKS.split() for code in range(int(span[:4], 16), int(span[-4:], 16) + 1)
)
"""What the official program's two lists share, in their order. Neither has `。`."""
_COSTED_AS_PUNCTUATION = frozenset(PUNCTUATION + "\u3030\u303e\u303f\ufe4f")

_FIRST_HAN, _LAST_HAN = "\u4e00", "\u9fff"


class Traits(NamedTuple):
    """Row n of each array describes token n."""

    classes: NDArray[np.int32]
    """The three parts of its class in the thesaurus, or zeros."""
    punctuation: NDArray[np.int8]
    alike: NDArray[np.uint8]
    """A bit for each Chinese character that it sounds or looks like. Those are the first tokens."""


def _is_han(token: str) -> bool:
    return len(token) == 1 and _FIRST_HAN <= token <= _LAST_HAN


@cache
def _readings(character: str) -> Sequence[str]:
    with naming_extras():
        from pypinyin import Style, pinyin

    found = pinyin(character, style=Style.NORMAL, heteronym=True, errors="ignore")
    return found[0] if found else ()


def _alike(han: Sequence[str], tables: Tables) -> NDArray[np.uint8]:
    width = len(han) // 8 + 1
    homophones: dict[str, int] = {}
    for number, character in enumerate(han):
        for reading in _readings(character):
            homophones[reading] = homophones.get(reading, 0) | 1 << number
    alike = np.zeros((len(han), width), np.uint8)
    numbers = np.full(0x110000, -1, np.int32)
    numbers[list(map(ord, han))] = range(len(han))
    for number, character in enumerate(han):
        bits = 0
        for reading in _readings(character):
            bits |= homophones[reading]
        alike[number] |= np.frombuffer(bits.to_bytes(width, "little"), np.uint8)
        listed = "".join(word for word in tables.confusions.get(character, "").split(" ") if len(word) == 1)
        others = numbers[np.frombuffer(listed.encode("utf-32-le"), np.uint32)]
        # Costs look a pair up both ways, so only this row needs the entry.
        others = others[others >= 0]
        np.bitwise_or.at(alike[number], others >> 3, (1 << (others & 7)).astype(np.uint8))
    return alike


def describe(tokens: Iterable[str], tables: Tables) -> tuple[dict[str, int], Traits]:
    """A number for each distinct token, and their traits."""
    ordered = sorted(set(tokens), key=lambda token: (not _is_han(token), token))
    codes = (tables.classes.get(token) for token in ordered)
    classes = [(ord(code[0]), ord(code[1]), int(code[2:4])) if code else (0, 0, 0) for code in codes]
    traits = Traits(
        np.array(classes, np.int32).reshape(-1, 3),
        np.array([token in _COSTED_AS_PUNCTUATION for token in ordered], np.int8),
        _alike(list(filter(_is_han, ordered)), tables),
    )
    return {token: number for number, token in enumerate(ordered)}, traits
