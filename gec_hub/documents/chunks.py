"""Cut a stream of text into chunks that can each be read alone, so that memory stays flat."""

import re
from collections.abc import Callable, Iterable, Iterator

from gec_hub.documents.markdown import Event, events, normalise

CHUNK = 1 << 16
_MARGIN = 1 << 12
"""A paragraph is not cut this near the end of the buffer, where a code span may be half read."""
_BREAKS = [
    re.compile(r"(?<=\w\w\w\w[.!?])\s+(?=[A-Z])|(?<=[。！？])\s*(?=[^\W\d_])"),
    re.compile(r"(?<!\s)\s++(?=[^\W\d_])|(?<=[，、])(?=[^\W\d_])"),
]


def chunks(pieces: Iterable[str], last_cut: Callable[[str], int]) -> Iterator[str]:
    """The same text, in chunks. `last_cut` gives the last place to cut a buffer at, or 0 for none."""
    buffer, wanted = "", CHUNK
    for piece in pieces:
        for start in range(0, len(piece), CHUNK):
            buffer += piece[start : start + CHUNK]
            if len(buffer) > wanted:
                cut = last_cut(buffer)
                if cut:
                    yield buffer[:cut]
                buffer = buffer[cut:]
                wanted = max(CHUNK, 2 * len(buffer))
    if buffer:
        yield buffer


def after_last_line(text: str) -> int:
    return text.rfind("\n") + 1


def before_last_block(text: str, indented_code: bool) -> int:
    """Before the last block, list item or quoted block, or between the sentences of a lone paragraph."""
    text = normalise(text, indented_code)
    whole_lines = after_last_line(text)
    cut, path, prose = 0, list[str](), list[Event]()
    for event in events(text):
        if event.kind == "Start":
            if event.start < whole_lines and path in ([], ["List"], ["BlockQuote"]):
                cut = text.rfind("\n", 0, event.start) + 1
            path.append(event.tag)
        elif event.kind == "End":
            path.pop()
        elif event.kind in ("Text", "SoftBreak") and path == ["Paragraph"]:
            prose.append(event)
    return cut or _inside_paragraph(text, prose)


def _inside_paragraph(text: str, prose: list[Event]) -> int:
    outside_markup = bytearray(len(text))
    for event in prose:
        outside_markup[event.start : event.end] = b"\1" * (event.end - event.start)
    for pattern in _BREAKS:
        for match in reversed(list(pattern.finditer(text, 0, len(text) - _MARGIN))):
            if outside_markup[match.end() - 1] and outside_markup[match.end()]:
                return match.end()
    return 0
