"""SIGHAN's truth and result files: `ID, 0`, or `ID, position, character, position, character…`."""

import re
from collections.abc import Collection, Iterable, Sequence

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath
from gec_hub.formats.units import in_order

Spellings = list[tuple[int, str]]
"""The right character at each wrong position of a passage, counted from 0."""


def is_sighan(lines: Iterable[str]) -> bool:
    first = next((line for line in lines if line.strip()), "")
    return bool(re.match(r"\s*[\w-]+\s*,\s*\d+\s*(,|$)", first, re.ASCII))


def is_result(given: Collection[object], ids: Collection[str]) -> bool:
    """Whether a system's output is such a file, about these passages, and not corrected text."""
    first = next((line for line in given if not isinstance(line, str) or line.strip()), None)
    return isinstance(first, str) and is_sighan([first]) and first.partition(",")[0].strip() in ids


def parse_sighan(lines: Iterable[str], name: StrPath | None = None) -> dict[str, Spellings]:
    """As the official program reads them: a repeated position keeps its last character."""
    passages = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        id, *fields = map(str.strip, line.rstrip(", \t").split(","))
        fields = [] if len(fields) % 2 else fields
        if "," not in line or not all(re.fullmatch("[1-9][0-9]{0,8}", field) for field in fields[::2]):
            raise InputError("expected `ID, 0` or `ID, position, character`, counting from 1", name, number)
        pairs = zip(fields[::2], fields[1::2], strict=True)
        passages[id] = sorted({int(position) - 1: character for position, character in pairs}.items())
    return passages


def answers_for(ids: Sequence[str], lines: Iterable[str], name: StrPath | None) -> list[Spellings]:
    """A result file's answers, in the order of `ids`."""
    return in_order(ids, parse_sighan(lines, name), "0", name)


def respelled(source: str, spellings: Sequence[tuple[int, str]]) -> str:
    characters = dict(spellings)
    return "".join(characters.get(position, old) for position, old in enumerate(source))
