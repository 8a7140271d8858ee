"""Users' own files: M2, parallel text, TSV, CSV, workbooks, JSON Lines and token labels."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from gec_hub.core import LANGUAGES, Example, InputError, Unit
from gec_hub.corpora.archives import check_content
from gec_hub.corpora.columns import Columns, Name, find_columns, holds_pairs, match_names
from gec_hub.corpora.copies import Located, summary
from gec_hub.corpora.corpus import Reader, Report
from gec_hub.corpora.readers import (
    json_records,
    label_examples,
    m2_examples,
    parallel_examples,
    text_references,
)
from gec_hub.formats.lines import StrPath, iter_lines, read_lines
from gec_hub.formats.tables import Row, parse_table
from gec_hub.formats.workbooks import read_sheets
from gec_hub.text import guess_language

FORMATS = ("m2", "parallel", "tsv", "csv", "jsonl", "labels", "xlsx")
_SUFFIXES = {".m2": "m2", ".csv": "csv", ".jsonl": "jsonl", ".json": "jsonl", ".ndjson": "jsonl"}
_SUFFIXES |= {".xlsx": "xlsx", ".xlsm": "xlsx"}
_OTHER_WORKBOOKS = (".xls", ".ods", ".numbers")
_HEAD = 200
"""The rows that tell a table's columns and a file's language."""
_NO_CHANGE = {
    "ok",
    "correct",
    "no error",
    "no errors",
    "no change",
    "same",
    "✓",
    "✔",
    "✔️",
    "○",
    "〇",
    "没有错误",
}
_BLANK = {"-", "–", "—", "n/a"}
_CELL_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#N/A", "#ERROR!"}


def _clean(text: str) -> str:
    """Text pasted from a page or a document brings no-break spaces, which would count as edits."""
    return text.replace("\xa0", " ").strip()


def _correction(text: str, source: str, report: Report) -> str:
    """A teacher's "OK" is not a rewrite of the sentence, and a dash is no correction."""
    text = _clean(text)
    if len(text) < 12 and text != source:
        mark = text.casefold().rstrip(".!。")
        if mark in _NO_CHANGE and len(source) > len(mark) + 2:
            report["corrections read as no change: a mark such as OK"] += 1
            return source
        if mark in _BLANK or text in _CELL_ERRORS:
            return ""
    return text


def _example(
    number: int, cells: Sequence[Any], columns: Columns, unit: Unit, report: Report
) -> Example | None:
    source = _clean(cells[columns.source])
    if not source or source in _CELL_ERRORS:
        report[f"rows dropped: {'a spreadsheet error for a source' if source else 'no source'}"] += 1
        return None
    texts = []
    for index in columns.targets:
        for value in cells[index] if isinstance(cells[index], list) else [cells[index]]:
            if text := _correction("" if value is None else value, source, report):
                texts.append(text)
    if not texts:
        report["rows kept as not annotated: no correction"] += 1
    metadata = {name: cells[at] for at, name in columns.others.items() if cells[at] not in ("", None)}
    return Example(str(metadata.pop("id", number)), source, text_references(texts), "", unit, metadata)


def _read_table(
    delimiter: str,
    source: Name | None,
    targets: Sequence[Name],
    unit: Unit,
    paths: Sequence[Path],
    report: Report,
) -> Iterator[Example]:
    path = paths[0]
    lines: Callable[[], Iterator[str]] = (
        partial(iter_lines, path) if path.is_file() else read_lines(path).__iter__
    )
    rows = parse_table(lines, delimiter, path)
    if head := list(islice(rows, _HEAD)):
        yield from _pairs(head, rows, find_columns(head, source, targets, path), unit, path, report)


def _read_workbook(
    source: Name | None, targets: Sequence[Name], unit: Unit, paths: Sequence[Path], report: Report
) -> Iterator[Example]:
    """Every sheet of pairs, as when each class has its own. A sheet of notes or marks is passed over."""
    sheets = 0
    for title, rows in read_sheets(paths[0]):
        place, head = f"{paths[0]}, sheet {title!r}", list(islice(rows, _HEAD))
        if head and holds_pairs(head, source, targets, place):
            for example in _pairs(
                head, rows, find_columns(head, source, targets, place), unit, place, report
            ):
                yield example._replace(id=f"{title}:{example.id}") if sheets else example
            sheets += 1
        elif head:
            report[f"sheet left out: {title!r} has no sentences beside their corrections"] += 1


def _pairs(
    head: list[Row], rows: Iterator[Row], columns: Columns, unit: Unit, path: StrPath, report: Report
) -> Iterator[Example]:
    """The rows under a table's header. `head` holds its first rows, and `rows` the rest."""
    names = next((row.cells for row in head if row.line == columns.header), None)
    width = max(columns.source, *columns.targets, *columns.others) + 1
    body = (row for row in chain(head, rows) if row.line > columns.header and row.cells != names)
    for number, (line, cells) in enumerate(body):
        if any(cells[width:]):
            if names or columns.others:
                message = "has more cells than the header; name each column, and quote cells with a delimiter"
                raise InputError(message, path, line)
            columns, width = columns._replace(targets=list(range(columns.source + 1, len(cells)))), len(cells)
        if example := _example(number, cells + [""] * (width - len(cells)), columns, unit, report):
            yield example


def _read_jsonl(
    source: Name | None, targets: Sequence[Name], unit: Unit, paths: Sequence[Path], report: Report
) -> Iterator[Example]:
    path = paths[0]
    layouts: dict[tuple[str, ...], Columns | None] = {}
    for number, (line, record) in enumerate(json_records(path)):
        if not isinstance(record, dict):
            raise InputError('expected one object a line, such as {"source": …, "target": …}', path, line)
        keys = tuple(record)
        if keys not in layouts:
            layouts[keys] = match_names(keys, source, targets, line, path)
        columns = layouts[keys]
        if columns is None:
            remedy = "call them `source` and `target`, or name them with --source-column and --target-column"
            raise InputError(f"found no sentence and correction among {list(keys)}; {remedy}", path, line)
        try:
            example = _example(number, list(record.values()), columns, unit, report)
        except AttributeError:
            raise InputError(
                "the source must be text, and corrections text or a list of it", path, line
            ) from None
        if example:
            yield example


def _in_language(
    reader: Reader, language: str | None, paths: Sequence[Path], report: Report
) -> Iterator[Example]:
    """One language for the file, from its first sources: a single short sentence can mislead."""
    examples = reader(paths, report)
    head = list(islice(examples, _HEAD))
    if not head:
        reasons = f" ({summary(report)})" if +report else ""
        raise InputError(f"holds no sentences{reasons}; check the file", paths[0])
    language = language or guess_language(" ".join(example.source for example in head))
    for id, source, references, _, unit, metadata in chain(head, examples):
        own = metadata.get("language")
        yield Example(id, source, references, own if own in LANGUAGES else language, unit, metadata)


def format_of(path: Path) -> str:
    """By suffix, else by the first lines. Lines with no tab are `parallel`: sources alone."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in _OTHER_WORKBOOKS:
        raise InputError("this kind of workbook is not read; save it as .xlsx, or as CSV (UTF-8)", path)
    if suffix in _SUFFIXES or not path.is_file():
        return _SUFFIXES.get(suffix, "tsv")
    head = [line for line in islice(iter_lines(path), 50) if line.strip()]
    if head and all(line.count("\t") == 1 and line.rstrip().endswith(("\tc", "\ti")) for line in head):
        return "labels" if len(head) > 2 else "tsv"
    if head and head[0].startswith("S ") and "\t" not in head[0]:
        return "m2"
    if head and head[0].startswith('{"'):
        return "jsonl"
    return "tsv" if suffix == ".tsv" or not head or any("\t" in line for line in head) else "parallel"


def locate_file(
    path: StrPath,
    format: str | None = None,
    *,
    references: Sequence[StrPath] = (),
    language: str | None = None,
    tokenized: bool = False,
    source_column: Name | None = None,
    target_columns: Sequence[Name] | Name = (),
) -> Located:
    """A user's file as a split.

    With `references`, `path` holds the sources of parallel text. `tokenized` says that text outside M2 is
    already in words. Columns are given by name, or by number from 1, where their names do not tell.
    """
    others = [references] if isinstance(references, str | Path) else references
    paths = [Path(name).expanduser() for name in (path, *others)]
    for file in paths:
        if file.is_dir():
            raise InputError("is a folder; name a file, or name a corpus and pass this as --data-dir", file)
        if file.is_file():
            check_content(file)
        elif not file.exists() and str(file) != "-":
            raise InputError("does not exist; check the path", file)
    if format is None:
        format = "parallel" if others else format_of(paths[0])
        if format == "parallel" and not others:
            remedy = (
                "add each correction after a tab, name the files of references, or end a CSV's name in .csv"
            )
            raise InputError(f"has sentences but no corrections; {remedy}", path)
    unit: Unit = "word" if tokenized else "char"
    targets = [target_columns] if isinstance(target_columns, str | int) else list(target_columns)
    readers: dict[str, Reader] = {
        "m2": m2_examples,
        "parallel": partial(parallel_examples, unit=unit),
        "tsv": partial(_read_table, "\t", source_column, targets, unit),
        "csv": partial(_read_table, ",", source_column, targets, unit),
        "jsonl": partial(_read_jsonl, source_column, targets, unit),
        "labels": label_examples,
        "xlsx": partial(_read_workbook, source_column, targets, unit),
    }
    if format not in readers or (others and format != "parallel"):
        raise InputError(f"cannot be read as {format!r}; the formats are {', '.join(FORMATS)}", path)
    return Located(str(path), partial(_in_language, readers[format], language), paths)
