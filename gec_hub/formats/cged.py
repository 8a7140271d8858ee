"""CGED truth and run files: `ID, start, end, type`, `ID, type` (2014) or `ID, correct`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath

_TYPES = {"redundant": "R", "missing": "M", "selection": "S", "disorder": "W"} | {
    c.lower(): c for c in "RMSW"
}


class Diagnosis(NamedTuple):
    """An error as CGED writes it: 1-based and inclusive. The 2014 task has no positions, so both are 0."""

    start: int
    end: int
    type: str
    corrections: tuple[str, ...] = ()


def _diagnosis(fields: list[str]) -> Diagnosis:
    if len(fields) == 1:
        return Diagnosis(0, 0, _TYPES[fields[0].lower()])
    start, end, kind, *corrections = fields
    return Diagnosis(int(start), int(end), _TYPES[kind.lower()], tuple(corrections))


def parse_cged(lines: Iterable[str], name: StrPath | None = None) -> dict[str, list[Diagnosis]]:
    """The errors of each unit, in file order. A correct unit has none."""
    units: dict[str, list[Diagnosis]] = {}
    for number, text in enumerate(lines, 1):
        fields = [field.strip() for field in text.replace("\t", ",").split(",") if field.strip()]
        if not fields:
            continue
        errors = units.setdefault(fields[0], [])
        if [field.lower() for field in fields[1:]] != ["correct"]:
            try:
                errors.append(_diagnosis(fields[1:]))
            except (KeyError, ValueError):
                message = "expected `ID, start, end, R|M|S|W` or `ID, correct`"
                raise InputError(message, name, number) from None
    return units


def to_diagnoses(errors: Iterable[Any]) -> list[Diagnosis]:
    """One unit's errors, each given as (start, end, type)."""
    try:
        return [_diagnosis([start, end, kind]) for start, end, kind, *_ in errors]
    except (KeyError, ValueError, TypeError, AttributeError):
        raise InputError(
            "give each unit's errors as a list of (start, end, type), with type R, M, S or W"
        ) from None
