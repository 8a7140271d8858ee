"""Comments that tell the proofreader what to leave alone: `gec-hub: ignore`, `off`, `on` and `protect`."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from gec_hub.core import InputError
from gec_hub.documents.passage import Passage
from gec_hub.documents.syntaxes import Prose

_DIRECTIVE = re.compile(r"(?:<!--|%+|\.\.)\s*gec-hub:\s*(\w*)(.*?)(?:-->|$)", re.MULTILINE)
_NEXT_PARAGRAPH = re.compile(r"\s*+(.+?)(?:\n[ \t\r]*\n|\Z)", re.DOTALL)


class Directives:
    """One document's directives, which carry on from each chunk to the next."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._off = self._awaits_paragraph = False

    def apply(self, text: str, prose: Prose) -> None:
        """Lock what is to be ignored, and add to the `words` to protect."""
        ends = [passage.ends[-1] for passage in prose.passages]
        for start, end in self._ignored(text, prose):
            for passage in _until(prose.passages, bisect_left(ends, start), end):
                passage.lock_span(bisect_left(passage.starts, start), bisect_left(passage.starts, end))

    def _ignored(self, text: str, prose: Prose) -> Iterator[tuple[int, int]]:
        off_from = 0
        if self._awaits_paragraph:
            yield from self._paragraph(text, 0)
        for directive in (found for span in prose.comments for found in _DIRECTIVE.finditer(text, *span)):
            line_start = text.rfind("\n", 0, directive.start()) + 1
            if directive[1] == "protect":
                self.words += directive[2].split(",")
            elif directive[1] == "ignore" and text[line_start : directive.start()].strip():
                yield line_start, directive.start()
            elif directive[1] == "ignore":
                yield from self._paragraph(text, directive.end())
            elif directive[1] in ("on", "off"):
                if self._off:
                    yield off_from, directive.start()
                self._off, off_from = directive[1] == "off", directive.end()
            else:
                raise InputError(f"{directive[0]!r} is no directive; write ignore, off, on or protect WORDS")
        if self._off:
            yield off_from, len(text)

    def _paragraph(self, text: str, start: int) -> Iterator[tuple[int, int]]:
        paragraph = _NEXT_PARAGRAPH.match(text, start)
        self._awaits_paragraph = not paragraph
        if paragraph:
            yield paragraph.span(1)


def _until(passages: list[Passage], first: int, end: int) -> Iterator[Passage]:
    for index in range(first, len(passages)):
        if passages[index].starts[0] >= end:
            return
        yield passages[index]
