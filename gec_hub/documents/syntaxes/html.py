"""HTML, by the standard library's parser."""

import re
from html import unescape
from html.parser import HTMLParser
from itertools import pairwise
from typing import NamedTuple

from gec_hub.documents.passage import FREE, KEPT
from gec_hub.documents.syntaxes.base import Collector, Prose, Syntax
from gec_hub.documents.syntaxes.templates import without_templates

CODE_TAGS = {"code", "kbd", "samp", "var", "tt"}
SILENT_TAGS = {"a", "abbr", "b", "big", "cite", "del", "em", "font", "i", "img", "ins", "mark"}
SILENT_TAGS |= {"q", "s", "small", "span", "strong", "sub", "sup", "u", "wbr", "ruby", "time", "dfn"}
_OBJECTS = CODE_TAGS | {"math", "svg", "select"}
_UNREAD_BLOCKS = {"pre", "script", "style", "template", "textarea", "xmp"}
_READINGS = {"rt", "rp"}
_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|br|button|caption|d[dlt]|details|div|fieldset|figcaption|figure"
    "|footer|form|h[1-6r]|head|header|html|label|legend|li|link|main|meta|nav|[ou]l|option|p|section|summary"
    "|t[dhr]|table|tbody|tfoot|thead|title"
)


class _Event(NamedTuple):
    kind: str
    start: int
    tag: str = ""


class _Events(HTMLParser):
    """Each event ends where the next one starts."""

    def __init__(self, text: str):
        super().__init__(convert_charrefs=False)
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self.found: list[_Event] = []
        self.feed(text)
        self.close()
        self.found.append(_Event("", len(text)))

    def _add(self, kind: str, tag: str = "") -> None:
        line, column = self.getpos()
        self.found.append(_Event(kind, self.line_starts[line - 1] + column, tag))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._add("start", tag)

    def handle_endtag(self, tag: str) -> None:
        self._add("end", tag)

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self._add("empty", tag)

    def handle_data(self, data: str) -> None:
        self._add("text")

    def handle_entityref(self, name: str) -> None:
        self._add("entity")

    def handle_comment(self, data: str) -> None:
        self._add("comment")

    def handle_decl(self, decl: str) -> None:
        self._add("other")

    handle_charref = handle_entityref
    handle_pi = unknown_decl = handle_decl  # type: ignore[assignment]


class _Reader(Collector):
    def read(self) -> Prose:
        self.events, lock = pairwise(_Events(self.text).found), FREE
        for (kind, start, tag), (_, end, _) in self.events:
            if kind == "start" and tag in _OBJECTS | _UNREAD_BLOCKS | _READINGS:
                self._unread(tag, start)
            elif kind == "text":
                self.words(start, end, lock)
            elif kind == "entity":
                self.stand_in(unescape(self.text[start:end]), start, end)
            elif kind == "comment":
                self.prose.comments.append((start, end))
            elif tag in SILENT_TAGS:
                self.markup(start, end)
                lock = lock if tag not in ("q", "cite") else KEPT if kind == "start" else FREE
            elif _BLOCKS.fullmatch(tag):
                self.close(True if tag == "br" else None)
            else:
                self.object(start, end)
        self.close()
        return self.prose

    def _unread(self, tag: str, start: int) -> None:
        depth, code, end = 1, [], len(self.text)
        for event, (_, end, _) in self.events:
            if event.kind == "text":
                code.append(self.text[event.start : end])
            depth += (event.tag == tag) * {"start": 1, "end": -1}.get(event.kind, 0)
            if not depth or (tag in _READINGS and event.tag == "ruby"):
                break
        if tag in CODE_TAGS or tag == "pre":
            self.prose.code.append("".join(code))
        if tag in _OBJECTS:
            self.object(start, end)
        elif tag in _UNREAD_BLOCKS:
            self.close()


class Html(Syntax):
    reserved = "<>&"

    def prepare(self, source: str) -> str:
        return without_templates(super().prepare(source))

    def read(self, text: str) -> Prose:
        return _Reader(text).read()
