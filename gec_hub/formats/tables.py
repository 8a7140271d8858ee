"""CSV and TSV as spreadsheets and corpora write them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import MAX_LINE_BYTES, StrPath

_DELIMITERS = "\t,;|"
_CLOSED = re.compile(r'(?:[^"]|"")*+("?)')


class Row(NamedTuple):
    line: int
    cells: list[str]


def _is_quoted(lines: Iterable[str]) -> bool:
    """Whether every quotation mark in a TSV file belongs to a cell quoted as Excel does it.

    Google Sheets and most corpora never quote, so there a quotation mark is text.
    """
    inside = False
    for line in lines:
        if inside or '"' in line:
            for column, cell in enumerate(line.split("\t")):
                if inside and column:
                    return False
                if inside or cell.startswith('"'):
                    match = _CLOSED.fullmatch(cell if inside else cell[1:])
                    if not match:
                        return False
                    inside = not match[1]
                elif '"' in cell:
                    return False
    return not inside


def _delimiter(head: list[str], preferred: str) -> str:
    """The delimiter that cuts most rows into the same number of cells, two or more."""

    def regularity(delimiter: str) -> tuple[int, bool]:
        rows = [row for row in csv.reader(head, delimiter=delimiter) if len(row) > 1]
        if delimiter == preferred == "\t":
            return len(head) * bool(rows), True
        widths = [len(row) for row in rows]
        return max(map(widths.count, widths), default=0), delimiter != ","

    return max(_DELIMITERS, key=regularity)


def parse_table(
    lines: Callable[[], Iterator[str]], preferred: str, name: StrPath | None = None
) -> Iterator[Row]:
    """The rows that hold any text, with their cells stripped. `lines` is called for each pass."""
    csv.field_size_limit(MAX_LINE_BYTES)
    head = [line.replace("\r", " ") for line in islice(lines(), 200)]
    declared = re.fullmatch(r'"?sep=(.)"?', head[0]) if head else None
    delimiter = declared[1] if declared else _delimiter(head, preferred)
    if delimiter == "\t" and not _is_quoted(lines()):
        rows: Iterator[Row] = (Row(number, line.split("\t")) for number, line in enumerate(lines(), 1))
    else:
        rows = _quoted_rows(lines(), delimiter, name)
    for number, cells in islice(rows, bool(declared), None):
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield Row(number, cells)


def _quoted_rows(lines: Iterable[str], delimiter: str, name: StrPath | None) -> Iterator[Row]:
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = 'put such a cell in quotes and double the quotes inside it, as in "She said ""no""."'
        raise InputError(
            f"a cell has a stray quotation mark or line break ({error}); {remedy}", name, line
        ) from None
