"""The rows of a user's table as examples. Remarks, names and titles never become sentences."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

from gec_hub.core import Example, InputError, Unit
from gec_hub.corpora.columns import Columns, find_columns, is_header
from gec_hub.corpora.corpus import Report
from gec_hub.corpora.headings import Wanted
from gec_hub.corpora.likeness import NEAR, is_finished, is_label, resembles, says_correct, similarity
from gec_hub.corpora.readers import text_references
from gec_hub.formats.lines import StrPath
from gec_hub.formats.tables import Row
from gec_hub.formats.workbooks import Struck

HEAD = 200
"""The rows that tell a table's columns and a file's language."""
_BLANK = {"", "-", "–", "—", "n/a", "N/A"}
_CELL_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#N/A", "#ERROR!"}
_MOST_COMMAS = 12


def _clean(text: str) -> str:
    """Text pasted from a page or a document brings no-break spaces, which would count as edits."""
    return text.replace("\xa0", " ").strip()


def _corrections(source: str, cells: Sequence[Any], columns: Columns, report: Report) -> list[str]:
    texts = []
    for index in columns.targets:
        for value in cells[index] if isinstance(cells[index], list) else [cells[index]]:
            text = "" if value is None else _clean(value)
            if text in _BLANK or text in _CELL_ERRORS:
                continue
            if says_correct(text) and len(source) > len(text) + 2:
                if not is_label(source):
                    report["corrections read as no change: a mark such as OK"] += 1
                    texts.append(source)
            elif resembles(source, text):
                texts.append(text)
            else:
                report["cells left out: a remark, or not a version of the whole sentence"] += 1
    return texts


def row_example(
    number: int, cells: Sequence[Any], columns: Columns, unit: Unit, report: Report, titles: bool = False
) -> Example | None:
    """`titles` says that names and titles may stand among the sentences."""
    source = _clean(cells[columns.source])
    if not source or source in _CELL_ERRORS:
        report[f"rows dropped: {'a spreadsheet error for a source' if source else 'no source'}"] += 1
        return None
    if not (texts := _corrections(source, cells, columns, report)):
        if titles and is_label(source):
            report["rows dropped: a name or a title"] += 1
            return None
        report["rows kept as not annotated: no correction"] += 1
    metadata = {name: cells[at] for at, name in columns.others.items() if cells[at] not in ("", None)}
    return Example(str(metadata.pop("id", number)), source, text_references(texts), "", unit, metadata)


def _is_plain(cells: Sequence[str], columns: Columns) -> bool:
    """Whether a row is plainly a whole sentence beside its correction, as nearly all are."""
    source, target = cells[columns.source], cells[columns.targets[0]]
    return (
        source[-1:] == target[-1:]
        and source.endswith((".", "。", "?", "!"))
        and similarity(source, target) >= NEAR
    )


def _was_cut(cells: Sequence[str], columns: Columns) -> bool:
    """Whether the sentence and its correction match better with neighbouring cells put back."""
    source, target = cells[columns.source], cells[columns.targets[0]]
    start = min(columns.source, columns.targets[0])
    pieces = cells[start : start + _MOST_COMMAS]
    if not any(pieces[2:]) or all(resembles(source, piece) for piece in pieces if piece):
        return False

    def ends(at: int) -> Iterator[int]:
        for end in range(at + 1, len(pieces) + 1):
            if not pieces[end - 1]:
                return
            yield end
            if is_finished(pieces[end - 1]):
                return

    def is_whole(at: int, end: int) -> bool:
        """A run of corrections is not one sentence."""
        return not any(similarity(*both) >= NEAR for both in pairwise(pieces[at:end]))

    return any(
        similarity(", ".join(pieces[:middle]), ", ".join(pieces[middle:end]))
        > max(0.7, similarity(source, target) + 0.02)
        for middle in ends(0)
        for end in ends(middle)
        if end > 2 and is_whole(0, middle) and is_whole(middle, end)
    )


def _has_moved(cells: Sequence[str], columns: Columns) -> bool:
    """Whether the row's pair is in other columns than the table's."""
    source = cells[columns.source]
    if len(cells) < 3 or any(
        says_correct(cells[at]) or resembles(source, cells[at]) for at in columns.targets if cells[at]
    ):
        return False
    ignored = [*columns.copies, *(() if source or len(columns.targets) == 1 else columns.targets)]
    texts = [
        cell if at not in ignored and (is_finished(cell) or len(cell.split()) > 2) else ""
        for at, cell in enumerate(cells)
    ]
    return any(first and NEAR <= similarity(first, second) < 1 for first, second in pairwise(texts))


class Table:
    """`delimited` says that the rows are from text, where a stray delimiter cuts a cell in two."""

    def __init__(self, rows: Iterator[Row], place: StrPath, delimited: bool):
        self.place, self._delimited = place, delimited
        self._rows, self._ahead = rows, deque[Row]()

    def ahead(self) -> list[Row]:
        """The next rows, which stay unread."""
        self._ahead.extend(islice(self._rows, max(0, HEAD - len(self._ahead))))
        return list(self._ahead)

    def _unread(self) -> Iterator[Row]:
        while row := self._ahead.popleft() if self._ahead else next(self._rows, None):
            yield row

    def _body(self, wanted: Wanted) -> Iterator[tuple[list[str], Columns]]:
        """Each row that is not a header or above the first, with the columns that hold there."""
        head = self.ahead()
        columns = find_columns(head, wanted, self.place)
        names, width = next((row.cells for row in head if row.line == columns.header), None), columns.width
        for row in self._unread():
            if row.line <= columns.header or row.cells == names:
                continue
            cells = row.cells + [""] * (width - len(row.cells))
            plain = _is_plain(cells, columns)
            if not plain and is_header(row, wanted):
                if not wanted.numbered:
                    columns = find_columns([row, *self.ahead()], wanted, self.place)
                    names, width = row.cells, columns.width
                continue
            if any(cells[width:]):
                columns, width = (
                    self._widened(columns, wanted, range(width, len(cells)), row.line),
                    len(cells),
                )
            if not plain and ((self._delimited and _was_cut(cells, columns)) or _has_moved(cells, columns)):
                raise InputError(
                    "the sentence and its correction are not in their columns; if a comma cuts a cell, put "
                    "the cell in quotes, and if the columns change here, add a header",
                    self.place,
                    row.line,
                )
            if type(cells[columns.source]) is Struck:
                cells[columns.source] = self._struck_source(cells, columns, row.line)
            yield cells, columns

    def _widened(self, columns: Columns, wanted: Wanted, added: range, line: int) -> Columns:
        """Further cells are more corrections where nothing names the columns, and otherwise notes."""
        if columns.header and self._delimited:
            message = "has more cells than the header; name each column, and quote cells with a delimiter"
            raise InputError(message, self.place, line)
        if columns.header or wanted.targets:
            return columns._replace(others=columns.others | {at: f"column {at + 1}" for at in added})
        return columns._replace(targets=[*columns.targets, *added])

    def _struck_source(self, cells: Sequence[Any], columns: Columns, line: int) -> str:
        """Beside a correction, a stroke marks the error. A row that is struck out is deleted."""
        source: Struck = cells[columns.source]
        corrections = [cells[at] for at in columns.targets if cells[at] and not says_correct(cells[at])]
        if source and (not corrections or source in corrections):
            raise InputError(
                "part of the sentence is struck through, so what was first written is unclear; keep the "
                "sentence as it was written, and correct a copy of it",
                self.place,
                line,
            )
        return source.whole if corrections else ""

    def examples(self, wanted: Wanted, unit: Unit, report: Report) -> Iterator[Example]:
        for number, (cells, columns) in enumerate(self._body(wanted) if self.ahead() else ()):
            if example := row_example(number, cells, columns, unit, report, titles=True):
                yield example
