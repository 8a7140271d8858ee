"""The SGML of learner corpora: no root element, no escaping, and attributes that may run together."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath

_ATTRIBUTE = re.compile(r'(\w+)\s*=\s*"([^"]*)"')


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
        return int(value) if value.isdecimal() else -1

    def all(self, tag: str) -> list["Element"]:
        """The descendants with this tag. `tag` may name several, as in `TITLE|P`."""
        found = _pattern(tag).findall(self.content)
        return [Element(dict(_ATTRIBUTE.findall(head)), content) for _, head, content in found]

    def value(self, tag: str) -> str | None:
        """The stripped content of the first descendant with this tag."""
        match = _pattern(tag).search(self.content)
        return match[3].strip() if match else None


@cache
def _pattern(tag: str) -> re.Pattern[str]:
    return re.compile(rf"<({tag})\b([^<>]*)>(.*?)</\1>", re.DOTALL)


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
