"""Chinese has two scripts, and a query need not be in the index's."""

from collections.abc import Callable
from typing import NamedTuple

from gec_hub.retrieval.index import Index
from gec_hub.text import chinese

_SAMPLE = 3000


class Conversion(NamedTuple):
    """Both keep a text's length."""

    to_index: Callable[[str], str] = str
    to_query: Callable[[str], str] = str


def _leaning(text: str) -> int:
    """Above zero for traditional text, and below it for simplified."""
    pieces = text.split()
    return sum(
        (chinese.simplified(piece) != piece) - (chinese.traditional(piece) != piece) for piece in pieces
    )


class Script:
    def __init__(self, index: Index):
        self.leaning = _leaning(" ".join(index.words[:_SAMPLE])) if index.language == "zh" else 0

    def conversion(self, query: str) -> Conversion:
        if not self.leaning or self.leaning * _leaning(" ".join(query)) >= 0:
            return Conversion()
        if self.leaning > 0:
            return Conversion(chinese.traditional, chinese.from_traditional)
        return Conversion(chinese.from_traditional, chinese.traditional)
