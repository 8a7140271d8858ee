"""The ways to print a document's corrections. Each yields text as the corrections arrive."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from gec_hub.core import Edit, apply_edits, token_labels
from gec_hub.documents.correction import Correction, join
from gec_hub.formats.labels import format_labels
from gec_hub.formats.m2 import format_block, to_block

_RED, _GREEN, _BOLD, _FAINT, _MARK, _UNMARK, _RESET = (f"\x1b[{code}m" for code in (31, 32, 1, 2, 7, 27, 0))


class Target(NamedTuple):
    name: str
    colour: bool


class _Line(NamedTuple):
    """A line that has edits. Their offsets index `text`."""

    number: int
    text: str
    edits: list[Edit]


def _whole_lines(corrections: Iterable[Correction]) -> Iterator[Correction]:
    parts = []
    for correction in corrections:
        parts.append(correction)
        if correction.source.endswith("\n"):
            yield join(parts)
            parts = []
    if parts:
        yield join(parts)


def _line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", text))]


def _by_line(correction: Correction) -> Iterator[Edit]:
    """The edits, with one that reaches over line breaks as one for each line that it changes."""
    for edit in correction.edits:
        if edit.replacement is not None:
            start, old = edit.start, correction.source[edit.start : edit.end]
            for before, after in zip(old.split("\n"), edit.replacement.split("\n"), strict=True):
                if before != after:
                    yield Edit(start, start + len(before), after)
                start += len(before) + 1


def _edited_lines(corrections: Iterable[Correction]) -> Iterator[_Line]:
    first = 0
    for correction in _whole_lines(corrections):
        starts, changes = _line_starts(correction.source), list(_by_line(correction))
        numbers = iter([bisect_right(starts, edit.start) for edit in changes])
        for number, edits in groupby(changes, lambda _: next(numbers)):  # noqa: B023
            start, end = starts[number - 1], starts[number] if number < len(starts) else None
            shifted = [edit._replace(start=edit.start - start, end=edit.end - start) for edit in edits]
            yield _Line(first + number, correction.source[start:end], shifted)
        first += len(starts) - 1


def _highlight(source: str, edits: Iterable[Edit], on: str, off: str, new: bool = False) -> str:
    marked = []
    for edit in edits:
        text = edit.replacement if new else source[edit.start : edit.end]
        marked.append(edit._replace(replacement=f"{on}{text}{off}" if text else text))
    return apply_edits(source, marked)


def text(corrections: Iterable[Correction], target: Target) -> Iterator[str]:
    return (correction.text for correction in corrections)


def marked(corrections: Iterable[Correction], target: Target) -> Iterator[str]:
    """The document with its flagged spans in red, or else in brackets."""
    on, off = ("\x1b[1;4;31m", _RESET) if target.colour else ("[[", "]]")
    return (_highlight(correction.source, correction.edits, on, off) for correction in corrections)


def diff(corrections: Iterable[Correction], target: Target) -> Iterator[str]:
    """A unified diff that `patch` applies. No edit adds or removes a line, so each hunk is one line."""
    red, green, bold, faint, mark, unmark, reset = (
        code * target.colour for code in (_RED, _GREEN, _BOLD, _FAINT, _MARK, _UNMARK, _RESET)
    )
    header = f"{bold}--- {target.name}\t\n+++ {target.name}\t{reset}\n"
    for line in _edited_lines(corrections):
        body = line.text.removesuffix("\n")
        end = "\n" if body != line.text else "\n\\ No newline at end of file\n"
        yield f"{header}{faint}@@ -{line.number} +{line.number} @@{reset}\n"
        yield f"{red}-{_highlight(body, line.edits, mark, unmark)}{reset}{end}"
        yield f"{green}+{_highlight(body, line.edits, mark, unmark, new=True)}{reset}{end}"
        header = ""


def _located(corrections: Iterable[Correction]) -> Iterator[tuple[Correction, list[dict[str, object]]]]:
    """Each edit's fields, with offsets into the whole document and a line and column counted from 1."""
    offset, line, column = 0, 0, 0
    for correction in corrections:
        starts = [-column, *_line_starts(correction.source)[1:]]
        records = []
        for edit in correction.edits:
            number = bisect_right(starts, edit.start)
            place = {"line": line + number, "column": edit.start - starts[number - 1] + 1}
            shifted = {"start": edit.start + offset, "end": edit.end + offset}
            records.append(correction.describe(edit) | shifted | place)
        yield correction, records
        offset += len(correction.source)
        line, column = line + len(starts) - 1, len(correction.source) - starts[-1]


def listing(corrections: Iterable[Correction], target: Target) -> Iterator[str]:
    """A line for each edit, in the form that editors jump to."""
    red, green, reset = (code * target.colour for code in (_RED, _GREEN, _RESET))
    for _, records in _located(corrections):
        for edit in records:
            old, new = (json.dumps(edit[key], ensure_ascii=False) for key in ("original", "replacement"))
            change = f"{red}{old}{reset}" + (f" -> {green}{new}{reset}" if new != "null" else "")
            sure = None if edit["confidence"] is None else f"{edit['confidence']:.2f}"
            notes = " ".join(str(note) for note in (edit["type"], sure, edit["reason"]) if note)
            yield f"{target.name}:{edit['line']}:{edit['column']}: {change} {notes}\n"


def as_json(corrections: Iterable[Correction], target: Target) -> Iterator[str]:
    """One object for the document. The edits wait on disk while its text is printed."""
    opening = f'{{"file": {json.dumps(target.name)}, "text": "'
    with SpooledTemporaryFile(1 << 20, "w+", encoding="utf-8") as edits:
        for correction, records in _located(corrections):
            yield opening + json.dumps(correction.text, ensure_ascii=False)[1:-1]
            opening = ""
            for record in records:
                edits.write(", " * bool(edits.tell()) + json.dumps(record, ensure_ascii=False))
        yield opening + '", "edits": ['
        edits.seek(0)
        yield from iter(lambda: edits.read(1 << 16), "")
    yield "]}\n"


def m2(corrections: Iterable[Correction], target: Target) -> Iterator[str]:
    for correction in corrections:
        yield "".join(format_block(to_block(one.shown(), [edits])) for one, edits in correction.sentences)


def labels(corrections: Iterable[Correction], target: Target) -> Iterator[str]:
    for correction in corrections:
        for sentence, edits in correction.sentences:
            yield format_labels(sentence.shown(), token_labels(len(sentence.words), edits))


FORMATS: dict[str, Callable[[Iterable[Correction], Target], Iterator[str]]] = {
    "text": text,
    "marked": marked,
    "diff": diff,
    "list": listing,
    "json": as_json,
    "m2": m2,
    "labels": labels,
}
