"""CGED truth and run files: `ID, start, end, type`, `ID, type` (2014) or `ID, correct`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from gec_hub.core import Edit, InputError
from gec_hub.formats.lines import StrPath
from gec_hub.formats.units import in_order

_TYPES = {"redundant": "R", "missing": "M", "selection": "S", "disorder": "W"} | {
    c.lower(): c for c in "RMSW"
}


class Diagnosis(NamedTuple):
    """An error as CGED writes it: 1-based and inclusive. The 2014 task has no positions, so both are 0."""

    start: int
    end: int
    type: str
    corrections: tuple[str, ...] = ()


def _diagnosis(fields: Sequence[Any]) -> Diagnosis:
    if len(fields) == 1:
        return Diagnosis(0, 0, _TYPES[fields[0].lower()])
    start, end, kind, *corrections = fields
    return Diagnosis(int(start), int(end), _TYPES[kind.lower()], tuple(corrections))


def _fields(line: str) -> list[str]:
    return line.replace(",", " ").split()


def parse_cged(lines: Iterable[str], name: StrPath | None = None) -> dict[str, list[Diagnosis] | None]:
    """The errors of each unit, in file order. A correct unit has none, and a bare `ID,` has None."""
    units: dict[str, list[Diagnosis] | None] = {}
    for number, text in enumerate(lines, 1):
        id, *fields = _fields(text) or [""]
        if id and not fields and "," in text:
            units.setdefault(id, None)
        elif id:
            errors = units[id] = units.get(id) or []
            try:
                errors += [] if [field.lower() for field in fields] == ["correct"] else [_diagnosis(fields)]
            except (KeyError, ValueError):
                message = "expected `ID, start, end, R|M|S|W` or `ID, correct`"
                raise InputError(message, name, number) from None
    return units


def undiagnosed(lines: Iterable[str]) -> list[int]:
    """The indexes of the lines that hold only an ID."""
    return [index for index, text in enumerate(lines) if len(_fields(text)) == 1]


def answers_for(ids: Sequence[str], given: Collection[Any], name: StrPath | None) -> list[list[Diagnosis]]:
    """A run in the order of `ids`, from its file's lines, its errors by id, or each unit's errors in turn."""
    if isinstance(given, Mapping) or all(isinstance(item, str) for item in given):
        given = in_order(
            ids, given if isinstance(given, Mapping) else parse_cged(given, name), "correct", name
        )
    elif len(given) != len(ids):
        raise InputError(f"there are answers for {len(given)} units, and the test set has {len(ids)}", name)
    return [to_diagnoses(errors or ()) for errors in given]


def from_edit(edit: Edit) -> Diagnosis:
    """An edit on characters, whose type is CGED's."""
    corrections = (edit.replacement, *edit.alternatives) if edit.replacement and edit.type != "W" else ()
    return _diagnosis([edit.start + 1, max(edit.end, edit.start + 1), edit.type, *corrections])


def _given(error: Any) -> Diagnosis:
    if isinstance(error, Diagnosis):
        return error
    if isinstance(error, Mapping):
        return from_edit(Edit(**error))
    if isinstance(error, Edit):
        return from_edit(error)
    start, end, kind, *rest = error
    return _diagnosis([start, end, kind, *(rest[0] if rest and not isinstance(rest[0], str) else rest)])


def to_diagnoses(errors: Iterable[Any]) -> list[Diagnosis]:
    """One unit's errors, each given as (start, end, type, correction…) or as an edit of `load_dataset`."""
    try:
        return list(map(_given, errors))
    except (KeyError, ValueError, TypeError, AttributeError):
        raise InputError(
            "give each unit's errors as a list of (start, end, type), with type R, M, S or W"
        ) from None
