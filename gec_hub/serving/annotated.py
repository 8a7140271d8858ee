"""The text of a LanguageTool request, which may come as pieces of text and markup."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.documents.passage import OBJECT

_PLACEHOLDER = re.compile(r"[A-Za-z]+\d+|Dummies")
"""What ltex-ls has a formula or code read as."""
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_SHAPE = (
    '`data` must be {"text": "…"} or {"annotation": [{"text": "…"}, {"markup": "…", "interpretAs": "…"}]}'
)


class Piece(NamedTuple):
    written: str
    read: str
    is_text: bool = True


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def pieces_of(data: str) -> Iterator[Piece]:
    try:
        parsed = json.loads(data)
        parts = parsed["annotation"] if "annotation" in parsed else [{"text": parsed["text"]}]
        fields = [(part.get("text"), part.get("markup"), part.get("interpretAs") or "") for part in parts]
    except (ValueError, RecursionError, TypeError, KeyError, AttributeError):
        raise InputError(_SHAPE) from None
    for text, markup, read in fields:
        if isinstance(text, str) and markup is None:
            yield Piece(text, text)
        elif isinstance(markup, str) and isinstance(read, str) and text is None:
            yield Piece(markup, _PLACEHOLDER.sub(OBJECT, read) if len(read) < 100 else read, False)
        else:
            raise InputError(_SHAPE)


class Annotated:
    """`text` is what is checked. The client counts its own text and markup, in UTF-16 units."""

    def __init__(self, pieces: Iterable[Piece]):
        self._starts: list[int] = []
        self._runs: list[tuple[int, int]] = []
        """For each unbroken run of text, its end in `text` and its start for the client."""
        read, position, offset, was_text = [], 0, 0, False
        for piece in (piece for piece in pieces if piece.written or piece.read):
            end = position + len(piece.read)
            if piece.is_text and was_text:
                self._runs[-1] = end, self._runs[-1][1]
            elif piece.is_text:
                self._starts.append(position)
                self._runs.append((end, offset))
            read.append(piece.read)
            position, offset, was_text = end, offset + utf16_length(piece.written), piece.is_text
        self.text = "".join(read)
        self._astral = [match.end() for match in _ASTRAL.finditer(self.text)]

    def _units(self, position: int) -> int:
        return position + bisect_right(self._astral, position)

    def locate(self, start: int, end: int) -> tuple[int, int] | None:
        """The client's offset and length for a span of `text`. None if replacing it would erase markup."""
        run = bisect_right(self._starts, start) - 1
        if run < 0 or end > self._runs[run][0]:
            return None
        offset = self._runs[run][1] + self._units(start) - self._units(self._starts[run])
        return offset, self._units(end) - self._units(start)
