"""Excel workbooks, as Excel, Google Sheets, Numbers and LibreOffice save them."""

import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from gec_hub.core import InputError, LimitError
from gec_hub.formats.tables import Row

MAX_UNPACKED_BYTES = 2 << 30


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


def _rows(path: Path, sheet: Any) -> Iterator[Row]:
    # The size that a sheet claims is often wrong, and openpyxl would believe it.
    sheet.reset_dimensions()
    rows: Iterator[tuple[int, Iterable[object]]] = enumerate(sheet.values, 1)
    while True:
        with _reading(path):
            row = next((Row(n, cells) for n, values in rows if any(cells := list(map(_text, values)))), None)
        if row is None:
            return
        yield row


def read_sheets(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each visible sheet's name, and its rows that hold any text. A formula gives its saved value."""
    import openpyxl

    with _reading(path):
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise LimitError(f"unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB; save it as CSV", path)
        book = openpyxl.load_workbook(path, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _rows(path, sheet)
