"""The structure of a Markdown document, and the copy of it that the parser is given."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyromark
from pyromark import Options

from gec_hub.documents.syntaxes.templates import without_templates

_PARSER = {
    "options": Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS,
    # A label's definition may be in another chunk, so every `[label]` is taken for a link.
    "broken_link_callback": lambda link: ("", ""),
}
_PREAMBLE = re.compile(
    r"\ufeff?(?:---[ \t]*\r?\n(?=#|[^\n]*:).*?\n(?:---|\.\.\.)[ \t\r]*$"
    r"|\+\+\+[ \t]*\r?\n.*?\n\+\+\+[ \t\r]*$)?",
    re.DOTALL | re.MULTILINE,
)
_PARAGRAPH = re.compile(r"^([ \t]+)\S.*(?:\n[ \t]*\S.*)*", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_SENTENCES = re.compile(r"""[^\W\d][.!?]["'”’)]*(?:\s|$)|[。！？]""")
_CODE = re.compile(r"[=|\\]|\w\(|\w_\w| --?[a-z]|[{};]\s*$|^\s*(?:[$#>]|//)", re.MULTILINE)
_LOOSE_ADDRESS = re.compile(r"""(?<=\]\()[^()"'\n]{1,500}(?=(?: "[^"\n]*")?\))""")
_TEX_MATHS = re.compile(r"\\([(\[])([^`$\n]{1,500}?)\\([)\]])")
_ADMONITION = re.compile(r"^(?:!!!|\?\?\?\+?) +[a-z].*?(?=\r?$)", re.MULTILINE)
_NOT_AN_INDENT = "\x1f"  # White space to Python, and text to Markdown.


class Event(NamedTuple):
    """`kind` is Start, End, Text, Code and so on. `tag` names what starts or ends."""

    kind: str
    tag: str
    data: Any
    start: int
    end: int


def preamble(text: str) -> int:
    """The length of the byte order mark and front matter that begin a document."""
    return len(match[0]) if (match := _PREAMBLE.match(text)) else 0


def _split(value: Any) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def events(text: str) -> Iterator[Event]:
    """The parser's events, with offsets in code points."""
    offset: Any = range(len(text) + 1)
    if not text.isascii():
        leading = np.frombuffer(text.encode(), np.uint8) & 0xC0 != 0x80
        offset = [0, *np.cumsum(leading).tolist()]
    for event, span in pyromark.events_with_range(text, **_PARSER):  # type: ignore[arg-type]
        kind, data = _split(event)
        tag, data = _split(data) if kind in ("Start", "End") else ("", data)
        yield Event(kind, tag, data, offset[span["start"]], offset[span["end"]])


def outline(text: str) -> list[object]:
    """All that a document holds but its prose. An edit must leave this as it is."""
    found: list[object] = []
    opened = False
    for event in pyromark.events(text, **_PARSER):  # type: ignore[arg-type]
        kind = _split(event)[0]
        if kind != "Text":
            found.append((event, opened and kind == "End"))
        opened = kind == "Start"
    return found


def normalise(text: str, indented_code: bool) -> str:
    """A copy for the parser, of the same length, in which indented sentences are paragraphs.

    What site generators add to Markdown is blanked out or rewritten, and so is a space in a link's address.
    """
    text = _LOOSE_ADDRESS.sub(lambda address: address[0].replace(" ", "+"), without_templates(text))
    text = _ADMONITION.sub(lambda line: _NOT_AN_INDENT * len(line[0]), _TEX_MATHS.sub(r"$\1\2\3$", text))
    if "\t" not in text and (indented_code or "    " not in text):
        return text
    pieces, position = [], 0
    for start, end in _indented_blocks(text):
        if start >= position and ("\t" in text[start : start + 4] or not indented_code):
            pieces += [text[position:start], _outdent(text[start:end])]
            position = end
    return "".join(pieces) + text[position:]


def _indented_blocks(text: str) -> Iterator[tuple[int, int]]:
    """Top-level indented blocks, each with the unindented lines that run on from it."""
    depth, block = 0, None
    for event in events(text):
        if block and not depth:
            runs_on = event.tag == "Paragraph" and text.count("\n", block[1] - 1, event.start) == 1
            yield block[0], event.end if runs_on else block[1]
            block = None
        if event.data == "Indented" and event.tag == "CodeBlock" and not depth:
            block = text.rfind("\n", 0, event.start) + 1, event.end
        depth += (event.kind == "Start") - (event.kind == "End")
    if block:
        yield block


def _is_prose(paragraph: str) -> bool:
    return bool(_SENTENCES.search(paragraph)) and not _CODE.search(paragraph)


def _outdent(block: str) -> str:
    def outdent(paragraph: re.Match[str]) -> str:
        if not _is_prose(paragraph[0]):
            return paragraph[0]
        return _INDENT.sub(lambda indent: _NOT_AN_INDENT * len(indent[0]), paragraph[0])

    prose = sum(len(match[0]) for match in _PARAGRAPH.finditer(block) if _is_prose(match[0]))
    return _PARAGRAPH.sub(outdent, block) if 2 * prose > len(block) else block
