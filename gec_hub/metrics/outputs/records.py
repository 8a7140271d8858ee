"""Output that is a table of some kind: JSON, JSON Lines, CSV, tab-separated, or records in Python."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from gec_hub.core import InputError, LimitError
from gec_hub.formats.lines import StrPath
from gec_hub.formats.tables import Row, parse_table, quoted_records
from gec_hub.metrics.outputs.likeness import Likeness, atoms

KEY = "(key)"
"""The column that holds the keys of a JSON object or a dictionary."""
MAX_COLUMNS = 200
_HEAD, _MAX_TITLES, _LONGEST_HEADER = 50, 12, 300
_JSON = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:[\[{"]|$))')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_VALUE = re.compile(r"\S")
_HEADING = re.compile(r"[^\W\d][\w .:/()-]{0,39}(?<![ .])|")
_NAME = r' ?"?(?:[^\W\d]\w{0,30}(?: \w{1,30}){0,2})?"?'
_HEADER_LINE = re.compile(rf"(?=\W*\w.*[\t,;] ?\"?\w){_NAME}(?:[\t,;]{_NAME})+")
_ID = re.compile(r"[\w.:=()/-]{0,40}\d[\w)]{0,40}")

Cells = dict[str, str | None]


class Table(NamedTuple):
    form: str
    """As the signature names it."""
    rows: list[Cells]
    """Each row's cells by column. A nested field's name is its path, and unnamed columns count from 1."""
    lines: Sequence[int] | None = None
    """The line on which each row starts, where rows have lines of their own."""


def _flat(value: object, path: str = "", depth: int = 0) -> Iterator[tuple[str, str | None]]:
    if isinstance(value, Mapping | list | tuple):
        items = value.items() if isinstance(value, Mapping) else enumerate(value, int(not depth))
        for key, item in islice(items, MAX_COLUMNS) if depth < 8 else ():
            yield from _flat(item, f"{path}.{key}" if path else str(key), depth + 1)
    else:
        yield path or "1", None if value is None or value != value else str(value)


def _rows(value: object, count: int) -> list[Cells]:
    """A list of records, an object of columns, or records by key. Fields beside them are passed over."""
    if isinstance(value, Mapping):
        lists = {key: own for key, own in value.items() if isinstance(own, list | tuple)}
        inner = {key: own for key, own in value.items() if isinstance(own, Mapping) and len(own) == count}
        if len(value) != count or count == 1:
            if longest := max(map(len, lists.values()), default=0):
                columns = {key: own for key, own in lists.items() if len(own) == longest}
                return [
                    dict(_flat(dict(zip(columns, row, strict=True))))
                    for row in zip(*columns.values(), strict=True)
                ]
            if inner:
                keys = next(iter(inner.values()))
                return [
                    {KEY: str(key), **dict(_flat({name: own.get(key) for name, own in inner.items()}))}
                    for key in keys
                ]
            if count == 1 and len(value) > 1:
                return [dict(_flat(value))]
        return [{KEY: str(key), **dict(_flat(item))} for key, item in value.items()]
    return [dict(_flat(item)) for item in (value if isinstance(value, list | tuple) else [value])]


def from_python(given: object, count: int) -> Table:
    """Records as a pipeline or a dataset gives them, or a dictionary of answers by id or by source."""
    return Table("records", _rows(given, count))


def _from_json(lines: Sequence[str], count: int, name: StrPath | None) -> Table:
    decoder, text = json.JSONDecoder(strict=False), "\n".join(lines)
    values, numbers, previous, at, line = [], [], 0, 0, 1
    try:
        # One value after another serves JSON, JSON Lines, and indented records alike.
        while found := _VALUE.search(text, at):
            start = found.start()
            line += text.count("\n", previous, start)
            value, at = decoder.raw_decode(text, start)
            values.append(value)
            numbers.append(line)
            previous = start
    except json.JSONDecodeError as error:
        raise InputError(
            f"this JSON is damaged or cut off ({error.msg}); write it again", name, error.lineno
        ) from None
    except (RecursionError, ValueError):
        raise LimitError("this JSON is nested too deeply, or has too long a number", name, line) from None
    if len(values) == 1:
        return Table("json", _rows(values[0], count))
    return Table("jsonl", [dict(_flat(value)) for value in values], numbers)


def _is_json_strings(sources: Sequence[str], lines: Sequence[str]) -> bool:
    """Whether every line is a string of JSON, and some need unescaping. Other quotes are only wrapping."""
    return (
        lines[0].startswith('"')
        and any("\\" in line for line in lines)
        and not any("\\" in source for source in sources[:_HEAD])
        and all(_STRING.fullmatch(line.strip()) for line in lines if line.strip())
    )


def _has_header(rows: Sequence[Row], sources: Sequence[str]) -> bool:
    first = rows[0].cells
    return (
        len(rows) > 1
        and len(rows) != len(sources)
        and all(_HEADING.fullmatch(cell) and len(cell.split()) < 4 for cell in first)
        and not any(Likeness.of(sources[0]).to(atoms(cell)) > 0.6 for cell in first)
    ) or (
        len(first) > 1
        and len(rows) > 1
        and all(cell.isidentifier() and cell.isascii() and not _ID.fullmatch(cell) for cell in first)
    )


def _looks_tabular(rows: Sequence[Row], sources: Sequence[str]) -> bool:
    """Whether rows have regular cells that a sentence's own commas or tabs would not explain."""
    widths = [len(row.cells) for row in rows]
    if widths[0] < 2 or widths.count(widths[0]) < 0.9 * len(rows):
        return False
    if _has_header(rows, sources):
        return True
    columns = [[row.cells[n] for row in rows if len(row.cells) == widths[0]] for n in range(widths[0])]
    pairs = list(zip(map(Likeness.of, sources), zip(*columns, strict=True), strict=False))
    whole = sum(source.to(atoms(" ".join(cells))) for source, cells in pairs)
    if whole > sum(
        max(source.to(atoms(cell)) for cell in cells) for source, cells in pairs
    ) and whole > 0.6 * len(pairs):
        return False
    return len(rows) >= 5 or any(all(map(_ID.fullmatch, column)) or column == sources for column in columns)


def _from_delimited(sources: Sequence[str], lines: Sequence[str], name: StrPath | None) -> Table | None:
    head = [line.strip() for line in lines[:_HEAD] if line.strip()]
    spaced = len(lines) > len(sources) and _HEADER_LINE.fullmatch(head[0][:_LONGEST_HEADER])
    delimiter = next(
        (mark for mark in "\t,;" if re.search(mark if spaced or mark == "\t" else rf"{mark}\S", head[0])),
        None,
    )
    one_column = len(lines) > len(sources) and head[0].strip('"').isidentifier()
    if not (delimiter or one_column):
        return None
    rows: list[Row] = []
    try:
        # A single column is quoted wherever it has a comma, and its other marks part nothing.
        rows.extend(parse_table(lines.__iter__, delimiter, name) if delimiter else _one_column(lines))
    except InputError:
        if len(rows) > 2 and _looks_tabular(rows[:_HEAD], sources):
            raise
        return None
    if delimiter and not (rows and _looks_tabular(rows[:_HEAD], sources)):
        return None
    if not delimiter and len(rows) != len(sources) + 1:
        return None
    header = rows.pop(0).cells if _has_header(rows, sources) else [""] * len(rows[0].cells)
    names = [cell if cell and header.count(cell) == 1 else str(n) for n, cell in enumerate(header, 1)]
    for row in rows:
        if any(row.cells[len(names) :]):
            remedy = "put a cell that holds the delimiter in quotation marks"
            raise InputError(
                f"this row has {len(row.cells)} cells, and the first has {len(names)}; {remedy}",
                name,
                row.line,
            )
    cells: list[Cells] = [dict(zip_longest(names, row.cells[: len(names)], fillvalue="")) for row in rows]
    return Table("tsv" if delimiter == "\t" else "csv", cells, [row.line for row in rows])


def _one_column(lines: Iterable[str]) -> Iterator[Row]:
    number = 1
    for record in quoted_records(lines):
        quoted = re.fullmatch(r'"((?:[^"]|"")*)"', record.strip())
        if record.strip():
            yield Row(number, [quoted[1].replace('""', '"') if quoted else record])
        number += record.count("\n") + 1


def _without_titles(lines: Sequence[str], count: int) -> Sequence[str]:
    """The lines with blanks in place of the titles and comments above a header or the first record."""
    start = 0
    for index, line in enumerate(lines[: min(max(len(lines) - count + 1, 0), _MAX_TITLES)]):
        if _JSON.match(line) and not start and all(own.lstrip()[:1] in "#/" for own in lines[:index]):
            return [*[""] * index, *lines[index:]]
        if _HEADER_LINE.fullmatch(line[:_LONGEST_HEADER]):
            start = index
        elif line[:1].isdigit() or '"' in line or line.rstrip().endswith((".", "。")):
            break  # The rows have begun.
    return [*[""] * start, *lines[start:]]


def from_lines(sources: Sequence[str], lines: Sequence[str], name: StrPath | None) -> Table | None:
    """The table that a file holds. None if it is plain text."""
    lines = _without_titles(lines, len(sources))
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        return None
    if (_JSON.match(first) and not _JSON.match(sources[0])) or _is_json_strings(sources, lines):
        return _from_json(lines, len(sources), name)
    return _from_delimited(sources, lines, name)
