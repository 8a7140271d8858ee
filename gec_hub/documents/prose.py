"""The passages of prose in a Markdown or plain text document."""

import re
from collections.abc import Iterator

from gec_hub.documents.markdown import Event, events
from gec_hub.documents.passage import FREE, KEPT, OBJECT, OPAQUE, Builder, Passage
from gec_hub.text import english

_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_FRAGMENTS = {"Heading", "TableCell", "Item"}
_OBJECTS = {"Code", "InlineMath", "DisplayMath"}
_TAG = re.compile(r"<(/?)([A-Za-z]*)")
_CODE_TAGS = {"code", "kbd", "samp", "var", "tt"}
_SILENT_TAGS = {"", "a", "abbr", "b", "big", "cite", "del", "em", "font", "i", "img", "ins", "mark"}
_SILENT_TAGS |= {"q", "s", "small", "span", "strong", "sub", "sup", "u"}
_NOTE = re.compile(r"\^.*|@.*|[\d,\s–-]+")
_UNSPACED = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
_LINE_START = re.compile(r"[ \t>\x1f]*")
_RUNS_ON = re.compile(r"\b[a-z]{1,4}$|\.$")
"""A title or a signature does not end in "and", "of" or "Mr."."""
_SHORT_LINE = 36
"""A line shorter than this was not broken by wrapping."""


class _Reader:
    """Gathers inline events into passages. A block boundary or a deliberate line break ends one."""

    def __init__(self, text: str):
        self.text, self.events = text, events(text)
        self.built = Builder()
        self.blocks: list[str] = []
        self.position = self.line_start = 0
        self.lock = FREE

    def __iter__(self) -> Iterator[Passage]:
        for event in self.events:
            if event.tag in ("CodeBlock", "HtmlBlock"):
                yield from self._close()
                self._skip(event)
            elif event.tag and event.tag not in _INLINE:
                yield from self._close()
                self.blocks = [*self.blocks, event.tag] if event.kind == "Start" else self.blocks[:-1]
            elif event.kind == "SoftBreak":
                yield from self._line_end(event)
            elif event.kind in ("HardBreak", "Rule") or _html_tag(event) == "br":
                yield from self._close(fragment=True)
            elif event.kind != "TaskListMarker":
                self._inline(event)

    def _close(self, fragment: bool = False) -> Iterator[Passage]:
        if self.built.pieces:
            self.built.stand_in(" ", self.position, self.position)
            yield self.built.passage(fragment or not _FRAGMENTS.isdisjoint(self.blocks))
            self.built = Builder()

    def _skip(self, opening: Event) -> None:
        depth = 1
        while depth:
            event = next(self.events)
            depth += (event.tag == opening.tag) * (1 if event.kind == "Start" else -1)

    def _line_end(self, event: Event) -> Iterator[Passage]:
        prefix = _LINE_START.match(self.text, event.end)
        end = prefix.end() if prefix else event.end
        before, after = "".join(self.built.pieces[-3:]).rstrip()[-20:], self.text[end : end + 1]
        short = event.start - self.line_start < _SHORT_LINE
        self.line_start = event.end
        if len(before) in english.sentence_ends(before + " A") or before.endswith(("。", "！", "？")):
            yield from self._close()
        elif short and after.isupper() and not _RUNS_ON.search(before):
            yield from self._close(fragment=True)
        elif self.built.pieces and not (_UNSPACED.match(before[-1:]) and _UNSPACED.match(after)):
            self.built.stand_in(" ", self.position, end)

    def _inline(self, event: Event) -> None:
        start = event.start
        escaped = event.kind == "Text" and start > self.position and self.text[start - 1] == "\\"
        if not self.built.pieces:
            self.line_start = start
            self.built.stand_in(" ", start - escaped, start - escaped)
        self.position = start if event.kind == "Start" else event.end
        if event.kind == "Text":
            self._text(event, escaped)
        elif event.kind in _OBJECTS:
            self.built.stand_in(OBJECT, start, event.end, OPAQUE)
        elif event.kind == "InlineHtml":
            self._html(event)
        elif event.tag in ("Link", "Image"):
            self._link(event)

    def _text(self, event: Event, escaped: bool) -> None:
        text, start = event.data, event.start
        if text != self.text[start : event.end]:
            self.built.stand_in(text, start, event.end)
            return
        if escaped:
            self.built.stand_in(text[0], start - 1, start + 1)
        self.built.verbatim(text[escaped:], start + escaped, self.lock)

    def _html(self, event: Event) -> None:
        tag = _html_tag(event)
        if tag in _CODE_TAGS:
            self.lock = FREE if event.data.startswith("</") else OPAQUE
        elif tag not in _SILENT_TAGS:
            self.built.stand_in(OBJECT, event.start, event.end, OPAQUE)

    def _link(self, event: Event) -> None:
        """A link's text is prose, unless it is also the link's address or label."""
        if event.kind == "End":
            self.lock = FREE
            return
        kind = event.data["link_type"]
        address = kind in ("Autolink", "Email")
        labelled = not isinstance(kind, str) or kind.startswith(("Shortcut", "Collapsed"))
        if address or event.tag == "Image" or (labelled and _NOTE.fullmatch(event.data["id"])):
            self._skip(event)
            self.position = event.end
            if address:
                self.built.stand_in(OBJECT, event.start, event.end, OPAQUE)
        elif labelled:
            self.lock = KEPT


def _html_tag(event: Event) -> str | None:
    match = _TAG.match(event.data) if event.kind == "InlineHtml" else None
    return match[2].lower() if match else None


def passages(text: str) -> Iterator[Passage]:
    """`text` is a chunk as `markdown.normalise` returns it."""
    return iter(_Reader(text))


def lines(text: str) -> Iterator[re.Match[str]]:
    """Every line, empty ones too, without its ending."""
    return re.finditer(r"^(?!\Z)[^\n]*?(?=\r*$)", text, re.MULTILINE)
