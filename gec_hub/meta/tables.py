"""Tables that give a number to a system's output for a sentence: people's ranks, or a metric's scores."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.formats.tables import Row, parse_table


class Entry(NamedTuple):
    sentence: int
    """Counted from 0."""
    system: str
    value: float
    """Higher is better, so a rank is negated."""
    item: str
    """What tells several rankings of one sentence apart."""
    line: int


def number(text: str, path: StrPath, line: int) -> float:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"expected a number, but found {text!r}", path, line)
    return value


def _long(header: Sequence[str], rows: Iterator[Row], path: StrPath) -> Iterator[Entry]:
    measure, sign = ("rank", -1) if "rank" in header else ("score", 1)
    for line, cells in rows:
        row = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
        sentence, item = number(row["sentence"], path, line), f"{row.get('judge')}\t{row.get('item')}"
        if sentence % 1:
            raise InputError("`sentence` must be a line number", path, line)
        yield Entry(int(sentence) - 1, row["system"], sign * number(row[measure], path, line), item, line)


def read_entries(path: StrPath, systems: Collection[str], sentences: int) -> list[Entry]:
    """A table with the columns sentence, system, and rank or score; and optionally judge and item."""
    rows = parse_table(read_lines(path).__iter__, ",", path)
    header = [cell.lower() for cell in next(rows, Row(1, [])).cells]
    if not {"sentence", "system"} <= set(header) or ("rank" in header) == ("score" in header):
        raise InputError(
            "expected a header with the columns sentence, system, and either rank or score", path
        )
    entries, seen = list(_long(header, rows, path)), set()
    for entry in entries:
        if entry.system not in systems:
            raise InputError(
                f"there is no system {entry.system!r}; there are {', '.join(systems)}", path, entry.line
            )
        if not 0 <= entry.sentence < sentences:
            raise InputError(f"`sentence` must be a line number from 1 to {sentences}", path, entry.line)
        if (key := (entry.sentence, entry.system, entry.item)) in seen:
            remedy = "tell separate rankings apart by a column `judge` or `item`"
            raise InputError(f"{entry.system} is listed twice for this sentence; {remedy}", path, entry.line)
        seen.add(key)
    return entries
