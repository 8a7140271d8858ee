"""The SGML of learner corpora: no root element, no escaping, and attributes that may run together."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath

_ATTRIBUTE = re.compile(r'\b(\w++)\s*+=\s*+"([^"]*+)"')


class Element(NamedTuple):
    attributes: dict[str, str]
    content: str

    @property
    def text(self) -> str:
        """The content without the line breaks around it. Offsets count from its start."""
        return self.content.strip("\n")

    def number(self, attribute: str) -> int:
        """-1 if the attribute is missing or damaged."""
        value = self.attributes.get(attribute, "").strip()
        return int(value) if value.isdecimal() and len(value) < 10 else -1

    def all(self, tag: str) -> list["Element"]:
        """The descendants with this tag. `tag` may name several, as in `TITLE|P`."""
        return list(self._find(tag))

    def value(self, tag: str) -> str | None:
        """The stripped content of the first descendant with this tag."""
        return next((element.content.strip() for element in self._find(tag)), None)

    def _find(self, tag: str) -> Iterator["Element"]:
        """A closing tag that is missing is looked for only once, so damage cannot make this slow."""
        position, unclosed = 0, set()
        while match := _opening(tag).search(self.content, position):
            name, position = match[1], match.end()
            end = -1 if name in unclosed else self.content.find(f"</{name}>", position)
            if end < 0:
                unclosed.add(name)
            else:
                yield Element(dict(_ATTRIBUTE.findall(match[2])), self.content[position:end])
                position = end


@cache
def _opening(tag: str) -> re.Pattern[str]:
    return re.compile(rf"<({tag})\b([^<>]*+)>")


def parse_sgml(lines: Iterable[str], tag: str, name: StrPath | None = None) -> Iterator[Element]:
    """The top-level elements with this tag, one at a time."""
    opening, closing = f"<{tag}", f"</{tag}>"
    held: list[str] = []
    first = 0
    for number, line in enumerate(lines, 1):
        if opening in line:
            if first:
                break
            first = number
        if first:
            held.append(line)
            if closing in line:
                yield from Element({}, "\n".join(held)).all(tag)
                held, first = [], 0
    if first:
        raise InputError(f"this <{tag}> is never closed; the file is damaged, so fetch it again", name, first)
