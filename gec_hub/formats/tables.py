"""CSV and TSV as spreadsheets and corpora write them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import MAX_LINE_BYTES, StrPath, iter_lines, read_lines

_DELIMITERS = "\t,;|"
_QUOTED_CELL = re.compile(r'(?<![^\t,;|\n]) ?"(?:[^"]|"")*+"(?![^\t,;|\n])')
_NEEDS_NO_QUOTES = re.compile(r'"(?! )[^",;]+(?<! )"')
_QUOTED = re.compile(r'(?:[^"]|"")*+("?)')
# Some spreadsheets start a new cell at a semicolon.
_BEFORE_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])')


class Row(NamedTuple):
    line: int
    cells: list[str]


def is_quoted(lines: Iterable[str]) -> bool:
    """Whether the quotation marks of a TSV file are quoting, as Excel, pandas and R write it.

    Google Sheets and most corpora never quote, so there they are text. Quoting leaves no mark unpaired, and
    wraps either every cell of text or only the cells that need it.
    """
    inside = needless = bare = False
    for line in lines:
        if bare and not inside and '"' not in line:
            continue
        for cell in line.split("\t"):
            if inside or cell.startswith('"'):
                match = _QUOTED.fullmatch(cell if inside else cell[1:])
                if not match:
                    return False
                needless |= not inside and bool(_NEEDS_NO_QUOTES.fullmatch(cell))
                inside = not match[1]
            elif '"' in cell:
                return False
            else:
                bare |= cell != "NA" and any(map(str.isalpha, cell))
    return not inside and not (needless and bare)


def _delimiter(head: list[str], preferred: str) -> str:
    """The delimiter that cuts most rows into the same number of cells. Punctuation has a space after it."""
    if preferred == "\t" and any("\t" in line for line in head):
        return preferred
    text = _QUOTED_CELL.sub("x", "\n".join(head))

    def regularity(delimiter: str) -> tuple[int, int, bool]:
        counts = [line.count(delimiter) for line in text.split("\n") if delimiter in line]
        return max(map(counts.count, counts), default=0), -text.count(f"{delimiter} "), delimiter == preferred

    return max(_DELIMITERS, key=regularity)


def parse_table(
    lines: Callable[[], Iterator[str]], preferred: str, name: StrPath | None = None
) -> Iterator[Row]:
    """The rows that hold any text, with their cells stripped. `lines` is called for each pass."""
    csv.field_size_limit(MAX_LINE_BYTES)
    head = list(islice(lines(), 200))
    declared = re.fullmatch(r'"?sep=(.)"?', head[0]) if head else None
    delimiter = declared[1] if declared else _delimiter(head, preferred)
    if delimiter == "\t" and not is_quoted(lines()):
        rows: Iterator[Row] = (Row(number, line.split("\t")) for number, line in enumerate(lines(), 1))
    else:
        rows = _quoted_rows(lines(), delimiter, name)
    for number, cells in islice(rows, bool(declared), None):
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield Row(number, cells)


def read_table(path: StrPath, preferred: str) -> Iterator[Row]:
    """As `parse_table`. A pipe is held in memory, since it cannot be read again."""
    lines = partial(iter_lines, path) if Path(path).is_file() else read_lines(path).__iter__
    return parse_table(lambda: map(_without_bom, lines()), preferred, path)


def _without_bom(line: str) -> str:
    """Files that were joined each bring their own."""
    return line.removeprefix("\ufeff")


def split_quoted(record: str) -> list[str]:
    """The cells of one record of a TSV file that `is_quoted`."""
    csv.field_size_limit(MAX_LINE_BYTES)
    return next(csv.reader([record], delimiter="\t"))


def quoted_records(lines: Iterable[str]) -> Iterator[str]:
    """The records of a TSV file that `is_quoted`, as they are written. A cell may hold line breaks."""
    record: list[str] = []
    for line in lines:
        record.append(line)
        if line.count('"') % 2 == (len(record) > 1):
            yield "\n".join(record)
            record = []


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


def format_csv(rows: Iterable[Iterable[Any]]) -> str:
    """For a spreadsheet: an apostrophe keeps text from running as a formula, and Excel needs the BOM."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [_BEFORE_FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return "\ufeff" + text.getvalue()
