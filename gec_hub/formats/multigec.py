"""MultiGEC-2025's files: each essay is a line `### essay_id = ID`, and then text up to the next such line."""

import re
from collections.abc import Iterable, Mapping, Sequence

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath

_HEADER = re.compile(r"\s*###\s*essay_id\s*=(.*)")


def is_essays(lines: Iterable[str]) -> bool:
    return bool(_HEADER.match(next((line for line in lines if line.strip()), "")))


def parse_essays(lines: Iterable[str], name: StrPath | None = None) -> dict[str, str]:
    """Each essay as one line, by its id, in the file's order."""
    essays: dict[str, list[str]] = {}
    words: list[str] | None = None
    for number, line in enumerate(lines, 1):
        if header := _HEADER.match(line):
            if header[1].strip() in essays:
                raise InputError("an earlier essay has this id too; keep one of them", name, number)
            words = essays[header[1].strip()] = []
        elif words is not None:
            words += line.split()
        elif line.strip():
            raise InputError("expected `### essay_id = ID`, as in the file of sources", name, number)
    return {id: " ".join(own) for id, own in essays.items()}


def missing_ids(essays: Mapping[str, str], ids: Sequence[str], name: StrPath | None = None) -> list[str]:
    """The `ids` that have no essay. An essay with another id is refused."""
    if unknown := len(essays.keys() - set(ids)):
        raise InputError(
            f"{unknown} of its essay ids are not among the sources'; is it for another corpus or split?", name
        )
    return [id for id in ids if id not in essays]
