"""One spelling for lookup, whatever the script. Offsets into it are offsets into the original."""

import unicodedata
from functools import cache
from typing import Any

import opencc


class _Folded(dict[int, str]):
    """A `str.translate` table that folds width and compatibility forms, one character for one."""

    def __missing__(self, code: int) -> str:
        folded = unicodedata.normalize("NFKC", chr(code))
        self[code] = folded if len(folded) == 1 else chr(code)
        return self[code]


# OpenCC reads 么 as Taiwan's form of 幺, which would turn the simplified 什么 into 什幺. It stops at a NUL.
_FOLDED = _Folded({ord("么"): "麼", ord("妳"): "你", 0: "\ufffd"})


@cache
def _converter() -> Any:
    return opencc.OpenCC("tw2s")


def normalise(text: str) -> str:
    """Simplified script and narrow forms, with as many characters as `text`."""
    folded = text.translate(_FOLDED)
    simplified = _converter().convert(folded)
    if len(simplified) == len(text):
        return simplified
    return "".join(_converter().convert(character)[:1] or character for character in folded)
