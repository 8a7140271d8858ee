"""Which columns of a table hold the sources and their corrections. Headings propose, and cells decide."""

from collections.abc import Sequence
from itertools import combinations, takewhile
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.corpora.headings import Headings, Wanted, metadata_key, names_a_column, read_headings
from gec_hub.corpora.likeness import NEAR, is_finished, is_label, resembles, says_correct, similarity
from gec_hub.formats.lines import StrPath
from gec_hub.formats.tables import Row

_REMEDY = (
    "add a first row that heads them `source` and `target`, or name them with --source-column and "
    "--target-column (source_column= and target_columns= in Python)"
)
_TITLE_ROWS = 20


class Columns(NamedTuple):
    source: int
    targets: list[int]
    others: dict[int, str]
    """The key in `metadata` of each other column."""
    header: int = 0
    """The line that names the columns, or 0."""
    copies: Sequence[int] = ()
    """The other columns that hold versions of the sentences, such as a system's output."""

    @property
    def width(self) -> int:
        return max(self.source, *self.targets, *self.others) + 1


def _cell(row: Row, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""


class _Tally(NamedTuple):
    """How many of a column's cells resemble their source, call it correct, or do neither."""

    alike: int
    marks: int
    unlike: int

    @classmethod
    def of(cls, rows: Sequence[Row], source: int, target: int) -> "_Tally":
        pairs = [pair for row in rows if all(pair := (_cell(row, source), _cell(row, target)))]
        alike = sum(resembles(*pair) for pair in pairs if not says_correct(pair[1]))
        marks = sum(says_correct(text) for _, text in pairs)
        return cls(alike, marks, len(pairs) - alike - marks)

    @property
    def mostly_alike(self) -> bool:
        return self.alike > 0 and 2 * self.alike >= self.unlike


def _could_be_header(row: Row) -> bool:
    """Headings are not sentences, and at least two are short."""
    cells = row.cells
    return sum(len(cell) < 60 for cell in cells) > 1 and not any(c[5:].endswith((".", "。")) for c in cells)


def _looks_like_names(row: Row) -> bool:
    return all(len(cell.split()) <= 4 and len(cell) <= 30 and not is_finished(cell) for cell in row.cells)


def _is_pair(row: Row) -> bool:
    """Whether it has a sentence beside a changed copy of it, or beside a mark that it is correct."""
    texts = [cell for cell in row.cells[:50] if sum(map(str.isalpha, cell)) > 3 and not is_label(cell)]
    if any(map(says_correct, row.cells)) and any(map(is_finished, texts)):
        return True
    return any(0.7 < similarity(*both) < 1 for both in combinations(texts, 2))


def is_header(row: Row, wanted: Wanted) -> bool:
    """Whether a row among the pairs heads another table, as where files or weeks were put together."""
    return _could_be_header(row) and bool(read_headings(row.cells, Wanted() if wanted.numbered else wanted))


def _columns(names: Sequence[str], source: int, targets: list[int], header: int) -> Columns:
    others = {at: metadata_key(name, at) for at, name in enumerate(names) if at not in (source, *targets)}
    return Columns(source, targets, others, header)


def _only_source(names: Sequence[str], tier: list[int], path: StrPath, line: int) -> int:
    if len(tier) > 1:
        both = " and ".join(repr(names[index]) for index in tier)
        message = f"{both} could each be the source; rename one, or name it with --source-column"
        raise InputError(message, path, line)
    return tier[0]


def match_keys(keys: Sequence[str], wanted: Wanted, line: int, path: StrPath) -> Columns | None:
    """The columns of a JSON record, if its keys name a source and at least one correction."""
    found = read_headings(keys, wanted)
    return found and _columns(keys, _only_source(keys, found.sources[0], path, line), found.targets[0], line)


def _under_header(
    header: Row, found: Headings, rows: Sequence[Row], wanted: Wanted, path: StrPath
) -> Columns:
    """A heading can mislead: "Ref" may hold names, "Source" a book's title, and "Correct" yes or no."""
    names, candidates = header.cells, [at for tier in found.targets for at in tier]

    def has_corrections(tier: list[int]) -> bool:
        return any(_Tally.of(rows, source, target).alike for source in tier for target in candidates)

    tier = next(filter(has_corrections, found.sources), found.sources[0])
    source = _only_source(names, tier, path, header.line)
    tallies = {at: _Tally.of(rows, source, at) for at in candidates}
    if any(tally.alike for tally in tallies.values()):
        # A column with a few remarks here may have corrections further down.
        unfit = {at for at, (alike, *rest) in tallies.items() if not alike and 2 * sum(rest) >= len(rows)}
    else:
        unfit = {at for at, (_, marks, unlike) in tallies.items() if not marks and unlike > 2}
    if not (
        targets := next(filter(None, ([at for at in t if at not in unfit] for t in found.targets)), None)
    ):
        raise InputError(
            f"{names[candidates[0]]!r} does not hold corrected versions of {names[source]!r}; write whole "
            "sentences there, or name the right column with --target-column",
            path,
            header.line,
        )
    columns = _columns(names, source, candidates if wanted.targets else targets, header.line)
    rivals = [at for at in _copies(rows, columns) if at not in candidates]
    if rivals and not wanted.targets and all("output" in names[at].casefold() for at in targets):
        both = f"{names[targets[0]]!r} and {names[rivals[0]]!r}"
        message = f"{both} could each be the correction; name it with --target-column"
        raise InputError(message, path, header.line)
    return columns


def _copies(rows: Sequence[Row], columns: Columns) -> list[int]:
    return [at for at in columns.others if _Tally.of(rows, columns.source, at).mostly_alike]


def _without_header(rows: Sequence[Row], path: StrPath) -> Columns:
    used = sorted({index for row in rows for index, cell in enumerate(row.cells) if cell})
    if len(used) < 2:
        raise InputError("has one column; put each sentence's correction in a second column", path)
    source, *rest = used
    tallies = {at: _Tally.of(rows, source, at) for at in rest}
    targets = [at for at, tally in tallies.items() if tally.mostly_alike or 2 * tally.unlike < len(rows)]
    labels = sum(is_label(cell) for row in rows if len(cell := _cell(row, source)) > 1 or cell.isdecimal())
    if not targets or 2 * labels > len(rows):
        shown = ", ".join(repr(cell[:30]) for cell in rows[0].cells[:8])
        message = f"cannot tell which columns hold the sentences and their corrections ({shown}); {_REMEDY}"
        raise InputError(message, path, rows[0].line)
    columns = Columns(source, targets, {at: metadata_key("", at) for at in rest if at not in targets})
    _refuse_unknown_header(rows, columns, path)
    return columns


def _refuse_unknown_header(rows: Sequence[Row], columns: Columns, path: StrPath) -> None:
    first, *rest = rows
    source, target = _cell(first, columns.source), _cell(first, columns.targets[0])
    paired = similarity(source, target) >= (NEAR if is_label(source) else 0.7) or says_correct(target)
    if not paired and _looks_like_names(first) and not all(map(_looks_like_names, rest)):
        message = f"this looks like a title or unknown column names; delete it, or {_REMEDY}"
        raise InputError(message, path, first.line)


def _by_number(rows: Sequence[Row], wanted: Wanted, path: StrPath) -> Columns | None:
    """The table may still have a header, which is a row that names a source or a correction."""
    headers = (row for row in _above_pairs(rows) if _looks_like_names(row) and names_a_column(row.cells))
    line, names = next(headers, Row(0, [""] * max(len(row.cells) for row in rows)))
    if (columns := match_keys(names, wanted, line, path)) and not line:
        _refuse_unknown_header(rows, columns, path)
    return columns


def _above_pairs(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows that could be the header. One pair above it may be an example of what to write."""
    pairs = [at for at, row in enumerate(rows[:_TITLE_ROWS]) if _is_pair(row)]
    return rows[: pairs[1] if pairs[1:] else _TITLE_ROWS]


def holds_pairs(rows: Sequence[Row], wanted: Wanted) -> bool:
    """Whether a sheet's first rows have the headings of pairs, or look like pairs."""
    return any(is_header(row, wanted) for row in rows[:_TITLE_ROWS]) or 5 * sum(map(_is_pair, rows)) >= len(
        rows
    )


def _find(rows: Sequence[Row], wanted: Wanted, path: StrPath) -> Columns:
    def body(start: int) -> list[Row]:
        return list(takewhile(lambda row: not is_header(row, wanted), rows[start:]))

    if wanted.numbered:
        if columns := _by_number(rows, wanted, path):
            return columns
    else:
        for index, row in enumerate(_above_pairs(rows)):
            if found := read_headings(row.cells, wanted):
                return _under_header(row, found, body(index + 1), wanted, path)
    if wanted.source or wanted.targets:
        widest = max(rows[:_TITLE_ROWS], key=lambda row: sum(map(bool, row.cells)))
        message = f"found no source and correction columns as named; this row has {widest.cells}"
        raise InputError(message, path, widest.line)
    return _without_header(body(0), path)


def find_columns(rows: Sequence[Row], wanted: Wanted, path: StrPath) -> Columns:
    """From a table's first rows. Rows above the header are titles.

    With no header, the first column is the source, and its corrections are the columns that resemble it.
    """
    columns = _find(rows, wanted, path)
    return columns._replace(copies=_copies(rows, columns))
