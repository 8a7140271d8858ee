"""Which columns of a user's table hold the sources and their corrections."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath
from gec_hub.formats.tables import Row

_FILLER = r"(?:the|a|text|sentences?|version|form|teachers?|students?|pupils?|learners?|my|s|\d+)"
_TARGET = (
    r"targets?|tgt|trg|references?|refs?|corrections?|corrected|correct|cor|right|fix|fixed|after|output|"
    r"post|good|revised|revision|edited|rewrite|rewritten|should be|"
    r"訂正後?|修正後?|添削後?|正用|正解|正しい|正文|"
    r"正确|正確|改正后?|改正後|修改后?|修改後|纠正|糾正|订正|改后"
)
_SOURCE = (
    r"sources?|src|original|orig|incorrect|wrong|erroneous|ungrammatical|uncorrected|before|input|pre|bad|"
    r"wrote|written|what(?: \w+){0,2} wrote|"
    r"原文|元の|誤用|誤文|誤り|訂正前|修正前|添削前|原句|病句|错句|錯句|错误|錯誤|修改前"
)
# From the surest name of a source column to the least sure.
_SOURCES = (
    _SOURCE,
    r"(?:(?:students?|pupils?|learners?) (?:s )?)?(?:sentence|text|answer)s?|文|句子|作文",
    "errors?|mistakes?",
)
_METADATA = {
    "l_1": "first_language",
    "native_language": "first_language",
    "cefr": "level",
    "error_type": "category",
}
_REMEDY = (
    "add a first row that heads them `source` and `target`, or name them with --source-column and "
    "--target-column (source_column= and target_columns= in Python)"
)
_TITLE_ROWS = 20

Name = str | int
"""A column's heading, or its number from 1."""


class Columns(NamedTuple):
    """`header` is the line that names the columns, or 0. Only `others` may hold text beyond these."""

    source: int
    targets: list[int]
    others: dict[int, str]
    header: int = 0


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?=\d)", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", spaced.casefold())))


def _named(names: Sequence[str], pattern: str) -> list[int]:
    full = re.compile(rf"(?:{_FILLER} )*(?:{pattern})(?:の?文|的?句子)?(?: {_FILLER})*")
    return [index for index, name in enumerate(names) if len(name) < 60 and full.fullmatch(_words(name))]


def _chosen(names: Sequence[str], wanted: Sequence[Name]) -> list[int]:
    folded = [name.casefold() for name in names]
    found = [
        folded.index(key) if key in folded else int(key) - 1 if key.isdecimal() else -1
        for key in (str(name).strip().casefold() for name in wanted)
    ]
    return found if all(0 <= index < len(names) for index in found) else []


def match_names(
    names: Sequence[str], source: Name | None, targets: Sequence[Name], line: int, path: StrPath
) -> Columns | None:
    """The columns, if these are the names of a source and at least one correction."""
    references = _chosen(names, targets) if targets else _named(names, _TARGET)
    if not references:
        return None
    tiers = [_chosen(names, [source])] if source else [_named(names, pattern) for pattern in _SOURCES]
    sources = next(filter(None, ([index for index in tier if index not in references] for tier in tiers)), [])
    if len(sources) > 1:
        both = " and ".join(repr(names[index]) for index in sources)
        raise InputError(
            f"{both} could each be the source; rename one, or name it with --source-column", path, line
        )
    if not sources:
        return None
    keys = {index: _words(name).replace(" ", "_") for index, name in enumerate(names)}
    known = {index: _METADATA.get(key, key) for index, key in keys.items()}
    standard = {"id", "language", "level", "first_language", "category"}
    others = {
        index: known[index] if known[index] in standard else name or f"column {index + 1}"
        for index, name in enumerate(names)
        if index not in (*sources, *references)
    }
    return Columns(sources[0], references, others, line)


def _cell(row: Row, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""


def _likeness(rows: Sequence[Row], source: int, target: int) -> float:
    """How much a column resembles the source's, as a correction does. An empty column is no evidence."""
    from rapidfuzz.distance import Indel

    pairs = [(_cell(row, source)[:500], _cell(row, target)[:500]) for row in rows]
    scores = sorted(Indel.normalized_similarity(*pair) for pair in pairs if all(pair)) or [1.0]
    return scores[len(scores) * 3 // 4]


def _looks_like_names(row: Row) -> bool:
    return all(
        len(cell.split()) <= 4 and len(cell) <= 30 and cell[-1:] not in tuple(".?!。？！")
        for cell in row.cells
    )


def _without_header(rows: Sequence[Row], path: StrPath) -> Columns:
    used = sorted({index for row in rows for index, cell in enumerate(row.cells) if cell})
    if len(used) < 2:
        raise InputError("has one column; put each sentence's correction in a second column", path)
    source, *targets = used
    numbered = all(_cell(row, source).isdecimal() for row in rows[1:] or rows)
    if numbered or (len(rows) > 2 and any(_likeness(rows, source, target) < 0.45 for target in targets)):
        shown = ", ".join(repr(cell[:30]) for cell in rows[0].cells[:8])
        message = f"cannot tell which columns hold the sentences and their corrections ({shown}); {_REMEDY}"
        raise InputError(message, path, rows[0].line)
    columns = Columns(source, targets, {})
    _refuse_unknown_header(rows, columns, path)
    return columns


def _refuse_unknown_header(rows: Sequence[Row], columns: Columns, path: StrPath) -> None:
    for row in rows[:1] if len(rows) > 1 else ():
        unlike = _likeness([row], columns.source, columns.targets[0]) < 0.7 or not _cell(
            row, columns.targets[0]
        )
        if unlike and _looks_like_names(row) and not all(map(_looks_like_names, rows[1:])):
            message = f"this looks like a title or unknown column names; delete it, or {_REMEDY}"
            raise InputError(message, path, row.line)


def _without_unlike(rows: Sequence[Row], header: Row, columns: Columns, path: StrPath) -> Columns:
    """A column headed "Correct" may hold yes or no, and one headed "Correction" a single word."""
    unlike = [at for at in columns.targets if len(rows) > 2 and _likeness(rows, columns.source, at) < 0.3]
    if unlike == columns.targets:
        source, target = header.cells[columns.source], header.cells[unlike[0]]
        message = (
            f"{target!r} does not hold corrected versions of {source!r}; write whole sentences there, or "
        )
        raise InputError(message + "name the right column with --target-column", path, header.line)
    others = columns.others | {at: header.cells[at] for at in unlike}
    return columns._replace(targets=[at for at in columns.targets if at not in unlike], others=others)


def _by_number(rows: Sequence[Row], source: Name, targets: Sequence[Name], path: StrPath) -> Columns | None:
    """The table may still have a header, which is a row that names a source or a correction."""
    for row in rows[:_TITLE_ROWS]:
        if _looks_like_names(row) and _named(row.cells, "|".join((_TARGET, *_SOURCES))):
            return match_names(row.cells, source, targets, row.line, path)
    columns = match_names([""] * max(len(row.cells) for row in rows), source, targets, 0, path)
    if columns:
        _refuse_unknown_header(rows, columns, path)
    return columns


def holds_pairs(rows: Sequence[Row], source: Name | None, targets: Sequence[Name], path: StrPath) -> bool:
    """Whether a sheet's first rows have the headings of pairs, or a sentence beside a changed copy of it."""
    from rapidfuzz.distance import Indel

    def is_pair(row: Row) -> bool:
        texts = [cell[:500] for cell in row.cells[:50] if sum(map(str.isalpha, cell)) > 3]
        return any(0.7 < Indel.normalized_similarity(*both) < 1 for both in combinations(texts, 2))

    named = not all(str(name).isdecimal() for name in (source, *targets))
    headed = named and any(
        match_names(row.cells, source, targets, row.line, path) for row in rows[:_TITLE_ROWS]
    )
    return headed or 5 * sum(map(is_pair, rows)) >= len(rows)


def find_columns(rows: Sequence[Row], source: Name | None, targets: Sequence[Name], path: StrPath) -> Columns:
    """From a table's first rows. Rows above the header are titles.

    With no header, the first column is the source and the rest are its corrections, if they resemble it.
    """
    if source and targets and all(str(name).isdecimal() for name in (source, *targets)):
        if columns := _by_number(rows, source, targets, path):
            return columns
    else:
        for index, row in enumerate(rows[:_TITLE_ROWS]):
            if columns := match_names(row.cells, source, targets, row.line, path):
                return columns if targets else _without_unlike(rows[index + 1 :], row, columns, path)
    if source or targets:
        widest = max(rows[:_TITLE_ROWS], key=lambda row: sum(map(bool, row.cells)))
        message = f"found no source and correction columns as named; this row has {widest.cells}"
        raise InputError(message, path, widest.line)
    return _without_header(rows, path)
