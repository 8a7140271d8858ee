"""What the reader of a markup language provides."""

import re
from dataclasses import dataclass, field

from gec_hub.documents.passage import FREE, KEPT, OBJECT, OPAQUE, Builder, Passage

UNSPACED = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
_WRAP = re.compile(r"(?<![ \t])[ \t]*+\r?\n\s*+")
_FINISHED = re.compile(r"""[.!?。！？]["'”’)」）]*\s*$""")


@dataclass
class Prose:
    """A document's passages in order, the text of its code, and the spans of its comments."""

    passages: list[Passage] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    comments: list[tuple[int, int]] = field(default_factory=list)


class Syntax:
    """A markup language. All but `preamble` and `last_cut` take the copy that `prepare` makes."""

    reserved = ""
    """Characters that mean something to the markup, so that no edit may add or remove one."""

    def preamble(self, text: str) -> int:
        """How much of a document's start is not part of its body."""
        return int(text.startswith("\ufeff"))

    def last_cut(self, text: str) -> int:
        """The last place at which the text can be cut into parts that are read alone, or 0 for none."""
        return 0

    def prepare(self, source: str) -> str:
        """A copy for the parser, of the same length."""
        return re.sub("[\0\ud800-\udfff]", "\ufffd", re.sub("\r(?!\n)", "\n", source))

    def read(self, text: str) -> Prose:
        raise NotImplementedError

    def outline(self, text: str) -> list[object]:
        """What an edit must leave as it is, where keeping off `reserved` is not enough."""
        return []


def blank(text: str) -> str:
    """Spaces in place of everything but the line ends."""
    return re.sub(r"[^\r\n]", " ", text)


class Collector:
    """Builds Prose from a parser's events, in the order of the text."""

    def __init__(self, text: str):
        self.text, self.prose, self.built = text, Prose(), Builder()
        self.position = 0

    def markup(self, start: int, end: int) -> None:
        """Markup inside a sentence, which a reader does not see."""
        if not self.built.pieces:
            self.built.stand_in(" ", start, start)
        self.position = end

    def stand_in(self, text: str, start: int, end: int, lock: int = KEPT) -> None:
        self.markup(start, end)
        self.built.stand_in(text, start, end, lock)

    def object(self, start: int, end: int) -> None:
        """Code, maths or the like inside a sentence."""
        self.stand_in(OBJECT, start, end, OPAQUE)

    def words(self, start: int, end: int, lock: int = FREE) -> None:
        """Text as it stands, with its wrapped lines joined."""
        for wrap in _WRAP.finditer(self.text, start, end):
            self._verbatim(start, wrap.start(), lock)
            self.wrap(*wrap.span())
            start = wrap.end()
        self._verbatim(start, end, lock)

    def wrap(self, start: int, end: int) -> None:
        """A line break inside a paragraph, which is a space except in Japanese and Chinese."""
        before, after = self.text[start - 1 : start], self.text[end : end + 1]
        if self.built.pieces and not (UNSPACED.match(before) and UNSPACED.match(after)):
            self.built.stand_in(" ", start, end)

    def _verbatim(self, start: int, end: int, lock: int) -> None:
        if self.built.pieces or self.text[start:end].strip():
            self.markup(start, end)
            self.built.verbatim(self.text[start:end], start, lock)

    def close(self, fragment: bool | None = None, anchor: str | None = None) -> None:
        """End a passage. Unless told, it is a fragment if it does not end as a sentence does."""
        if self.built.pieces:
            self.built.stand_in(" ", self.position, self.position)
            passage = self.built.passage()
            passage.fragment = not _FINISHED.search(passage.text) if fragment is None else fragment
            passage.anchor = anchor
            self.prose.passages.append(passage)
            self.built = Builder()
