"""Excel workbooks, as Excel, Google Sheets, Numbers and LibreOffice save them."""

import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from gec_hub.core import InputError, LimitError
from gec_hub.formats.inputs import note_input
from gec_hub.formats.lines import StrPath
from gec_hub.formats.tables import Row, read_table

MAX_UNPACKED_BYTES = 2 << 30
MAX_CELLS = 5_000_000
"""In a sheet that must be read whole."""
_STRUCK_OR_MERGED_DOWN = re.compile(rb'<strike|<mergeCell ref="[A-Z]+(\d+):[A-Z]+(?!\1")\d+"')
_SUFFIXES = (".xlsx", ".xlsm", ".xltx", ".xltm")
_OTHER_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers")


class Struck(str):
    """What is left of a cell once its struck-through text is gone. `whole` still has that text."""

    whole: str


def is_workbook(path: StrPath) -> bool:
    suffix = Path(path).suffix.lower()
    if suffix in _OTHER_SUFFIXES:
        raise InputError("this kind of workbook is not read; save it as .xlsx or as CSV", path)
    return suffix in _SUFFIXES


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        # openpyxl warns of each drop-down list and style that it does not keep.
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except (
        BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        OSError,
        SyntaxError,
        TypeError,
        ValueError,
    ) as error:
        message = f"this workbook is damaged or has a password ({error}); save it again as .xlsx, without one"
        raise InputError(message, path) from error


def _text(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else unescape(str(value)).replace("\r\n", "\n").strip()


def _cell(cell: Any) -> str:
    whole = _text(cell.value)
    if not whole:
        return whole
    struck = bool(cell.font and cell.font.strike)
    # Rich text is a list of runs. One without a font of its own has the cell's.
    runs = cell.value if isinstance(cell.value, list) else [whole]
    kept = [str(run) for run in runs if not (run.font.strike if hasattr(run, "font") else struck)]
    if len(kept) == len(runs):
        return whole
    text = Struck(re.sub(r" +(?= |[,.?!])", "", _text("".join(kept))))
    text.whole = whole
    return text


def _cells(path: Path, sheet: Any) -> Iterator[Iterable[Any]]:
    if sheet.parent.read_only:
        # The size that a sheet claims is often wrong, and openpyxl would believe it.
        sheet.reset_dimensions()
        return iter(sheet.rows)
    if sheet.max_row * sheet.max_column > MAX_CELLS:
        message = f"the sheet {sheet.title!r} spans more than {MAX_CELLS:,} cells; save it as CSV"
        raise LimitError(message, path)
    # A cell that is merged downwards belongs to each of its rows.
    tops = {at: merged.start_cell for merged in sheet.merged_cells.ranges for at in merged.left}
    return ([tops.get((cell.row, cell.column), cell) for cell in row] for row in sheet.rows)


def _rows(path: Path, sheet: Any) -> Iterator[Row]:
    rows = (Row(number, list(map(_cell, cells))) for number, cells in enumerate(_cells(path, sheet), 1))
    while True:
        with _reading(path):
            row = next((row for row in rows if any(row.cells) or Struck in map(type, row.cells)), None)
        if row is None:
            return
        yield row


def _can_stream(archive: ZipFile) -> bool:
    """openpyxl's streaming mode sees neither merged cells nor the fonts of a sheet's own rich text."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as sheet:
                block = b""
                while len(block := block[-64:] + sheet.read(1 << 20)) > 64:
                    if _STRUCK_OR_MERGED_DOWN.search(block):
                        return False
    return True


def read_sheets(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each visible sheet's name, and its rows that hold any text. A formula gives its saved value."""
    import openpyxl

    note_input(path)
    with _reading(path):
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise LimitError(f"unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB; save it as CSV", path)
            streaming = _can_stream(archive)
        book = openpyxl.load_workbook(path, streaming, data_only=True, keep_links=False, rich_text=True)
    with closing(book):
        if not book.worksheets:
            raise InputError("found no sheets; save it as an ordinary .xlsx, not as Strict Open XML", path)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _rows(path, sheet)


def read_rows(path: StrPath, preferred: str) -> Iterator[Row]:
    """The rows of a table of any kind: those of a workbook's sheets in turn, or as `tables.read_table`."""
    if is_workbook(path):
        return chain.from_iterable(rows for _, rows in read_sheets(Path(path)))
    return read_table(path, preferred)
