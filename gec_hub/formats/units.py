"""The units of CGED and SIGHAN, by id. A line is `(sid=ID)`, `(pid=ID)` or `ID`, a tab and the text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath

T = TypeVar("T")

_UNIT = re.compile(r"\(?(?:[sp]id=)?([\w-]+)\)?[\t ](.*)", re.DOTALL)


def parse_units(lines: Iterable[str], name: StrPath | None = None) -> dict[str, str]:
    """The text of each id. White space in it is kept, since positions count it."""
    units = {}
    for number, line in enumerate(lines, 1):
        if match := _UNIT.fullmatch(line):
            units[match[1]] = match[2]
        elif line.strip():
            raise InputError("expected `(sid=ID)` or `(pid=ID)`, a tab and the text", name, number)
    return units


def in_order(ids: Sequence[str], answers: Mapping[str, T], no_errors: str, name: StrPath | None) -> list[T]:
    """A run's answer for each id. `no_errors` is how the run says that a unit is correct."""
    if missing := [unit for unit in ids if unit not in answers]:
        raise InputError(
            f"no answer for {len(missing)} of {len(ids)} units, the first being {missing[0]}; "
            f"write `ID, {no_errors}` for a unit without errors",
            name,
        )
    if extra := len(answers.keys() - ids):
        raise InputError(f"{extra} of its IDs are not in the test set; is it a run on another one?", name)
    return [answers[unit] for unit in ids]


def texts_for(ids: Sequence[str], lines: Sequence[str]) -> list[str]:
    """The text of each id, from lines that name their ids or else are in the ids' order."""
    first = _UNIT.fullmatch(next(filter(str.strip, lines), ""))
    if first and (first[1] in ids or "id=" in first[0][: first.start(1)]):
        units = parse_units(lines, "the sources")
        if missing := [id for id in ids if id not in units]:
            raise InputError(
                f"the sources lack {len(missing):,} of the gold's IDs, the first being {missing[0]}"
            )
        return [units[id] for id in ids]
    if len(lines) != len(ids):
        raise InputError(
            f"there are {len(lines):,} sources for the gold's {len(ids):,} IDs; give one for each"
        )
    return list(lines)
