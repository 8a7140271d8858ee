"""Prose without its markup, which remembers where each character came from."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from gec_hub.core import Edit, apply_edits
from gec_hub.text.align import gaps

FREE, KEPT, OPAQUE = 0, 1, 2
"""A character may be edited; is read but never edited; or stands in for code, a URL or the like."""

OBJECT = "\ufffc"


@dataclass
class Passage:
    """`text[k]` stands for the source's code points [starts[k], ends[k]).

    The text begins and ends with a space that stands for nothing, and lies outside any markup.
    A `fragment` is a heading, a cell or the like, which need not be a whole sentence. A heading has
    an `anchor` where its text is also its address.
    """

    text: str
    starts: list[int]
    ends: list[int]
    locks: bytearray
    fragment: bool = False
    anchor: str | None = None

    def lock(self, pattern: re.Pattern[str]) -> None:
        for match in pattern.finditer(self.text):
            self.lock_span(*match.span())

    def lock_span(self, start: int, end: int) -> None:
        self.locks[start:end] = self.locks[start:end].replace(bytes([FREE]), bytes([KEPT]))

    def mask(self, pattern: re.Pattern[str], stand_in: str) -> "Passage":
        """This passage with every match replaced by an opaque stand-in, which may be empty."""
        return self.rewritten(pattern, lambda _: (stand_in, OPAQUE))

    def rewritten(self, pattern: re.Pattern[str], rewrite: Callable[[str], tuple[str, int]]) -> "Passage":
        """This passage with every match read as other text, which is locked at least as `rewrite` says."""
        built, position = Builder(), 0
        for match in pattern.finditer(self.text):
            start = match.start()
            built.copy(self, position, start)
            (text, lock), position = rewrite(match[0]), match.end()
            built.stand_in(text, self.starts[start], self.ends[position - 1], max(lock, self.locks[start]))
        if not position:
            return self
        built.copy(self, position, len(self.text))
        return replace(built.passage(), fragment=self.fragment, anchor=self.anchor)

    def edited(self, edits: Sequence[Edit]) -> "Passage":
        """An `unmarked` passage after edits on its characters."""
        locks = bytearray(self.locks)
        for edit in reversed(edits):
            kept = self.locks[edit.start : edit.end]
            # An edit may reach over locked words, which it keeps.
            old, new = self.text[edit.start : edit.end], edit.replacement or ""
            for start, end, new_start, new_end in reversed(gaps(old, new)):
                kept[start:end] = bytes(new_end - new_start)
            locks[edit.start : edit.end] = kept
        return unmarked(apply_edits(self.text, edits), locks, self.fragment)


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

    def drop_last(self) -> None:
        """Take back the last character."""
        self.pieces[-1] = self.pieces[-1][:-1]
        del self.starts[-1], self.ends[-1], self.locks[-1]

    def _add(self, text: str, lock: int) -> None:
        self.pieces.append(text)
        self.locks += bytes([lock]) * len(text)

    def passage(self) -> Passage:
        return Passage("".join(self.pieces), self.starts, self.ends, self.locks)


def plain(text: str, start: int) -> Passage:
    """The passage for a stretch of the source that holds no markup."""
    built, end = Builder(), start + len(text)
    built.stand_in(" ", start, start)
    built.verbatim(text, start)
    built.stand_in(" ", end, end)
    return built.passage()


def unmarked(text: str, locks: bytearray, fragment: bool) -> Passage:
    """A passage that is its own source. The text begins and ends with a space."""
    starts, ends = list(range(len(text))), list(range(1, len(text) + 1))
    starts[0], ends[-1] = 1, len(text) - 1
    return Passage(text, starts, ends, locks, fragment)
