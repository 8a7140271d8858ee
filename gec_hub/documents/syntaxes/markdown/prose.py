"""The passages of prose in a Markdown or plain text document."""

import re

from gec_hub.documents.anchors import anchor, linked_anchors
from gec_hub.documents.passage import FREE, KEPT, OBJECT, OPAQUE
from gec_hub.documents.syntaxes.base import UNSPACED, Collector, Prose
from gec_hub.documents.syntaxes.html import CODE_TAGS, SILENT_TAGS
from gec_hub.documents.syntaxes.markdown.structure import Event, events
from gec_hub.text import get_language

_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_FRAGMENTS = {"Heading", "TableCell", "Item"}
_OBJECTS = {"Code", "InlineMath", "DisplayMath"}
_TAG = re.compile(r"<(/?)([A-Za-z]*)")
_NOTE = re.compile(r"\^.*|@.*|[\d,\s–-]+")
_LINE_START = re.compile(r"[ \t>\x1f]*")
_RUNS_ON = re.compile(r"\b[a-z]{1,4}$|\.$")
"""A title or a signature does not end in "and", "of" or "Mr."."""
_SHORT_LINE = 36
"""A line shorter than this was not broken by wrapping."""
_BROKEN_WORD = re.compile(
    r"(?<=[^\W\d_]{2})[-\u2010\xad][ \t]*\r?\n[ \t>\x1f]*(?!(?:and|or|to)\b)[a-z\xdf-\xff]"
)
_QUOTATION_MARK = re.compile('["“”「」『』]')
_STATEMENT = re.compile(
    r"""
    ^[ \t\x1f]*(?:
        (?:def|class|for|if|elif|else|while|try|except|with)\b.*[\])'"_]:
        | (?:import|export|return|const|var|\#include)\ .* | from\ \S+\ import\ .* | \$\ .*
        | [\w.\[\]]+\ ?[-+*/:]?=\ ?\S.* | [\w.]+\(.*\) | .*(?:\);|\{) | \};?
    )\r?$""",
    re.MULTILINE | re.VERBOSE,
)


def _is_code(paragraph: str) -> bool:
    """Whether a paragraph is a program that was pasted in without a fence."""
    paragraph = paragraph.rstrip()
    if paragraph.endswith((".", "!", "?", "。")):
        return False
    return 2 * len(_STATEMENT.findall(paragraph)) > paragraph.count("\n")


class _Reader(Collector):
    """Gathers inline events into passages. A block boundary or a deliberate line break ends one."""

    def __init__(self, text: str):
        super().__init__(text)
        self.events, self.blocks = events(text), list[str]()
        self.line_start, self.lock, self.in_quotes = 0, FREE, False
        self.heading: list[str] = []

    def read(self) -> Prose:
        for event in self.events:
            starts_paragraph = event.tag == "Paragraph" and event.kind == "Start"
            if event.tag in ("CodeBlock", "HtmlBlock") or (
                starts_paragraph and _is_code(self._source(event))
            ):
                self._close()
                self._skip(event)
                if event.tag == "HtmlBlock":
                    self.prose.comments.append((event.start, event.end))
                else:
                    self.prose.code.append(self._source(event))
            elif event.tag and event.tag not in _INLINE:
                self._close()
                self.blocks = [*self.blocks, event.tag] if event.kind == "Start" else self.blocks[:-1]
            elif event.kind == "SoftBreak":
                self._line_end(event)
            elif event.kind in ("HardBreak", "Rule") or _html_tag(event) == "br":
                self._close(fragment=True)
            elif event.kind != "TaskListMarker":
                self._inline(event)
        return self.prose

    def _source(self, event: Event) -> str:
        return self.text[event.start : event.end]

    def _close(self, fragment: bool = False) -> None:
        self.close(fragment or not _FRAGMENTS.isdisjoint(self.blocks), anchor("".join(self.heading)) or None)
        self.heading, self.in_quotes = [], False

    def _skip(self, opening: Event) -> None:
        depth = 1
        while depth:
            event = next(self.events)
            depth += (event.tag == opening.tag) * (1 if event.kind == "Start" else -1)

    def _line_end(self, event: Event) -> None:
        prefix = _LINE_START.match(self.text, event.end)
        end = prefix.end() if prefix else event.end
        before, after = "".join(self.built.pieces[-3:]).rstrip()[-20:], self.text[end : end + 1]
        short = event.start - self.line_start < _SHORT_LINE
        self.line_start = event.end
        ends = len(before) in get_language("en").sentence_ends(before + " A") or before[-1:] in (
            "。",
            "！",
            "？",
        )
        if ends and not self.in_quotes:
            self._close()
        elif short and after.isupper() and not _RUNS_ON.search(before) and not self.in_quotes:
            self._close(fragment=True)
        elif before.endswith(("-", "\u2010", "\xad")) and _BROKEN_WORD.match(self.text, self.position - 1):
            self.built.drop_last()
        elif self.built.pieces and not (UNSPACED.match(before[-1:]) and UNSPACED.match(after)):
            self.built.stand_in(" ", self.position, end)

    def _inline(self, event: Event) -> None:
        start = event.start
        escaped = event.kind == "Text" and start > self.position and self.text[start - 1] == "\\"
        if not self.built.pieces:
            self.line_start = start
            self.built.stand_in(" ", start - escaped, start - escaped)
        self.position = start if event.kind == "Start" else event.end
        if event.kind in ("Text", "Code") and "Heading" in self.blocks:
            self.heading.append(event.data)
        if event.kind == "Code" or (event.kind == "Text" and self.lock == OPAQUE):
            self.prose.code.append(event.data)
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
        self.in_quotes ^= len(_QUOTATION_MARK.findall(text)) % 2 == 1
        if text != self.text[start : event.end]:
            self.built.stand_in(text, start, event.end)
            return
        if escaped:
            self.built.stand_in(text[0], start - 1, start + 1)
        self.built.verbatim(text[escaped:], start + escaped, self.lock)

    def _html(self, event: Event) -> None:
        tag = _html_tag(event)
        if tag in CODE_TAGS:
            self.lock = FREE if event.data.startswith("</") else OPAQUE
        elif not tag:
            self.prose.comments.append((event.start, event.end))
        elif tag not in SILENT_TAGS:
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
        elif labelled or self._repeats_heading(event):
            self.lock = KEPT

    def _repeats_heading(self, link: Event) -> bool:
        """Whether a link's text is the heading that it leads to, as in a table of contents."""
        source = self._source(link)
        return anchor(source.rpartition("](")[0]) in linked_anchors(source)


def _html_tag(event: Event) -> str | None:
    match = _TAG.match(event.data) if event.kind == "InlineHtml" else None
    return match[2].lower() if match else None


def read(text: str) -> Prose:
    return _Reader(text).read()
