"""Users' own files: M2, parallel text, TSV, CSV, workbooks, JSON Lines and token labels."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path

from gec_hub.core import Example, InputError, Unit
from gec_hub.corpora.archives import check_content
from gec_hub.corpora.columns import Columns, holds_pairs, match_keys
from gec_hub.corpora.copies import Located, summary
from gec_hub.corpora.corpus import Reader, Report
from gec_hub.corpora.headings import Name, Wanted
from gec_hub.corpora.readers import json_records, label_examples, m2_examples, parallel_examples
from gec_hub.corpora.rows import HEAD, Table, row_example
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.formats.tables import read_table
from gec_hub.formats.workbooks import is_workbook, read_sheets
from gec_hub.text import identify_language, language_code

FORMATS = ("m2", "parallel", "tsv", "csv", "jsonl", "labels", "xlsx")
_SUFFIXES = {".m2": "m2", ".csv": "csv", ".jsonl": "jsonl", ".json": "jsonl", ".ndjson": "jsonl"}


def _read_table(
    delimiter: str, wanted: Wanted, unit: Unit, paths: Sequence[Path], report: Report
) -> Iterator[Example]:
    return Table(read_table(paths[0], delimiter), paths[0], delimited=True).examples(wanted, unit, report)


def _read_workbook(wanted: Wanted, unit: Unit, paths: Sequence[Path], report: Report) -> Iterator[Example]:
    """Every sheet of pairs, as when each class has its own. A sheet of notes or marks is passed over."""
    sheets = 0
    for title, rows in read_sheets(paths[0]):
        table = Table(rows, f"{paths[0]}, sheet {title!r}", delimited=False)
        if (head := table.ahead()) and holds_pairs(head, wanted):
            for example in table.examples(wanted, unit, report):
                yield example._replace(id=f"{title}:{example.id}") if sheets else example
            sheets += 1
        elif head:
            report[f"sheet left out: {title!r} has no sentences beside their corrections"] += 1


def _read_jsonl(wanted: Wanted, unit: Unit, paths: Sequence[Path], report: Report) -> Iterator[Example]:
    path = paths[0]
    layouts: dict[tuple[str, ...], Columns | None] = {}
    for number, (line, record) in enumerate(json_records(path)):
        if not isinstance(record, dict):
            raise InputError('expected one object a line, such as {"source": …, "target": …}', path, line)
        keys = tuple(record)
        if keys not in layouts:
            layouts[keys] = match_keys(keys, wanted, line, path)
        columns = layouts[keys]
        if columns is None:
            remedy = "call them `source` and `target`, or name them with --source-column and --target-column"
            raise InputError(f"found no sentence and correction among {list(keys)}; {remedy}", path, line)
        try:
            example = row_example(number, list(record.values()), columns, unit, report)
        except AttributeError:
            raise InputError(
                "the source must be text, and corrections text or a list of it", path, line
            ) from None
        if example:
            yield example


@lru_cache(maxsize=256)
def _code(cell: str) -> str | None:
    """A column headed "Language" may hold anything."""
    try:
        return language_code(cell)
    except InputError:
        return None


def _in_language(
    reader: Reader, language: str | None, paths: Sequence[Path], report: Report
) -> Iterator[Example]:
    """One language for the file, from its first sources: a single short sentence can mislead."""
    examples = reader(paths, report)
    head = list(islice(examples, HEAD))
    if not head:
        reasons = f" ({summary(report)})" if +report else ""
        raise InputError(f"holds no sentences{reasons}; check the file", paths[0])
    language = language_code(language or identify_language(" ".join(e.source for e in head)).code)
    for id, source, references, _, unit, metadata in chain(head, examples):
        own = _code(str(metadata["language"])) if "language" in metadata else None
        yield Example(id, source, references, own or language, unit, metadata)


def format_of(path: Path) -> str:
    """By suffix, else by the first lines. Lines with no tab are `parallel`: sources alone."""
    if is_workbook(path):
        return "xlsx"
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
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
    wanted = Wanted(source_column, targets)
    readers: dict[str, Reader] = {
        "m2": m2_examples,
        "parallel": partial(parallel_examples, unit=unit),
        "tsv": partial(_read_table, "\t", wanted, unit),
        "csv": partial(_read_table, ",", wanted, unit),
        "jsonl": partial(_read_jsonl, wanted, unit),
        "labels": label_examples,
        "xlsx": partial(_read_workbook, wanted, unit),
    }
    if format not in readers or (others and format != "parallel"):
        raise InputError(f"cannot be read as {format!r}; the formats are {', '.join(FORMATS)}", path)
    return Located(str(path), partial(_in_language, readers[format], language), paths)
