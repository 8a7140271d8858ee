"""Prose without its markup, which remembers where each character came from."""

import re
from dataclasses import dataclass, field

FREE, KEPT, OPAQUE = 0, 1, 2
"""A character may be edited; is read but never edited; or stands in for code, a URL or the like."""

OBJECT = "\ufffc"


@dataclass
class Passage:
    """`text[k]` stands for the source's code points [starts[k], ends[k]).

    The text begins and ends with a space that stands for nothing, and lies outside any markup.
    A `fragment` is a heading, a cell or the like, which need not be a whole sentence.
    """

    text: str
    starts: list[int]
    ends: list[int]
    locks: bytearray
    fragment: bool = False

    def lock(self, pattern: re.Pattern[str]) -> None:
        for match in pattern.finditer(self.text):
            start, end = match.span()
            self.locks[start:end] = self.locks[start:end].replace(bytes([FREE]), bytes([KEPT]))

    def mask(self, pattern: re.Pattern[str], stand_in: str) -> "Passage":
        """This passage with every match replaced by an opaque stand-in, which may be empty."""
        built, position = Builder(), 0
        for match in pattern.finditer(self.text):
            built.copy(self, position, match.start())
            position = match.end()
            built.stand_in(stand_in, self.starts[match.start()], self.ends[position - 1], OPAQUE)
        if not position:
            return self
        built.copy(self, position, len(self.text))
        return built.passage(self.fragment)


@dataclass
class Builder:
    pieces: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    locks: bytearray = field(default_factory=bytearray)

    def verbatim(self, text: str, start: int, lock: int = FREE) -> None:
        self._add(text, lock)
        self.starts += range(start, start + len(text))
        self.ends += range(start + 1, start + len(text) + 1)

    def stand_in(self, text: str, start: int, end: int, lock: int = KEPT) -> None:
        self._add(text, lock)
        self.starts += [start] * len(text)
        self.ends += [end] * len(text)

    def copy(self, other: Passage, start: int, end: int) -> None:
        self.pieces.append(other.text[start:end])
        self.starts += other.starts[start:end]
        self.ends += other.ends[start:end]
        self.locks += other.locks[start:end]

    def _add(self, text: str, lock: int) -> None:
        self.pieces.append(text)
        self.locks += bytes([lock]) * len(text)

    def passage(self, fragment: bool = False) -> Passage:
        return Passage("".join(self.pieces), self.starts, self.ends, self.locks, fragment)


def plain(text: str, start: int) -> Passage:
    """The passage for a stretch of the source that holds no markup."""
    built, end = Builder(), start + len(text)
    built.stand_in(" ", start, start)
    built.verbatim(text, start)
    built.stand_in(" ", end, end)
    return built.passage()
