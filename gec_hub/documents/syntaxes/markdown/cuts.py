"""Where a long Markdown document can be cut."""

import re

from gec_hub.documents.chunks import after_last_line
from gec_hub.documents.syntaxes import templates
from gec_hub.documents.syntaxes.markdown.structure import Event, events

_LONGEST_TEMPLATE = 1 << 15
"""A template's block that opened further back than this has no end to wait for."""
_MARGIN = 1 << 12
"""A paragraph is not cut this near the end of the buffer, where a code span may be half read."""
_BREAKS = [
    re.compile(r"(?<=\w\w\w\w[.!?])\s+(?=[A-Z])|(?<=[。！？])\s*(?=[^\W\d_])"),
    re.compile(r"(?<!\s)\s++(?=[^\W\d_])|(?<=[，、])(?=[^\W\d_])"),
]


def before_last_block(text: str) -> int:
    """Before the last block, list item or quoted block, or between the sentences of a lone paragraph."""
    unclosed = (start for start, end in templates.blocks(text) if end is None)
    text = text[: next((start for start in unclosed if len(text) - start < _LONGEST_TEMPLATE), None)]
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
