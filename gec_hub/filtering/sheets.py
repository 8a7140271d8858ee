"""Rating sheets: CSV files that go out to raters and come back filled in."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.lines import StrPath
from gec_hub.formats.tables import format_csv
from gec_hub.formats.workbooks import read_rows

ERRORS = {
    "alignment": "the two sentences are unrelated",
    "extraction": "a sentence is cut short, or several are mixed",
    "translation": "the translation is badly wrong",
    "en_excess": "much of the English has no counterpart in the Japanese",
    "ja_excess": "much of the Japanese has no counterpart in the English",
}
_SCALE = {
    5: "perfect Japanese",
    4: "would not seem odd from a native speaker",
    3: "would not seem odd from a non-native speaker",
    2: "often ill-formed",
    1: "incomprehensible",
}
INSTRUCTIONS = "\n".join(
    [
        "For each row, first decide whether the two sentences translate each other.",
        "If they do not, write one of these words under `error`:\n",
        *(f"  {name}: {meaning}" for name, meaning in ERRORS.items()),
        "\nOtherwise, rate the Japanese sentence alone under `fluency`:\n",
        *(f"  {grade}: {meaning}" for grade, meaning in _SCALE.items()),
        "\nLeave `id` as it is, and save the sheet as CSV or as .xlsx.\n",
    ]
)
_ANSWERS = ("id", "error", "fluency")


class Rating(NamedTuple):
    """A pair with an error has fluency 0, as in the paper's agreement figures."""

    fluency: int
    error: str | None = None


def write_sheet(path: Path, rows: Iterable[tuple[str, str, str]]) -> None:
    """Rows are an id, the English and the Japanese."""
    header = ["id", "English", "Japanese", "error", "fluency"]
    write_atomic(path, format_csv([header, *([*row, "", ""] for row in rows)]))


def _plain(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", cell).strip().lower())


def _rating(error: str, fluency: str, path: StrPath, line: int) -> Rating | None:
    if error and error not in ERRORS:
        raise InputError(
            f"{error!r} is not an error type; leave it blank or use {', '.join(ERRORS)}", path, line
        )
    if error:
        return Rating(0, error)
    if fluency and not re.fullmatch(r"[1-5]([.,]0*)?", fluency):
        raise InputError(f"{fluency!r} is not a fluency; write a whole number from 1 to 5", path, line)
    return Rating(int(fluency[0])) if fluency else None


def read_sheet(path: StrPath, ids: Collection[str]) -> dict[str, Rating]:
    """One rater's ratings by id. Rows that were left blank are left out."""
    rows = read_rows(path, ",")
    header = next((names for row in rows if {*_ANSWERS} <= {*(names := [*map(_plain, row.cells)])}), None)
    if header is None:
        raise InputError("no row names the columns id, error and fluency; restore the sheet's header", path)
    ratings: dict[str, Rating] = {}
    for line, cells in rows:
        id, error, fluency = (_plain("".join(cells[header.index(name) :][:1])) for name in _ANSWERS)
        if (id, error, fluency) == _ANSWERS or not (error or fluency):
            continue
        if id not in ids:
            raise InputError(
                f"this study has no pair {id!r}; check the id, and that the sheet is its", path, line
            )
        if (rating := _rating(error, fluency, path, line)) and ratings.setdefault(id, rating) != rating:
            raise InputError(f"{id} was rated differently above; keep one of the rows", path, line)
    if not ratings:
        raise InputError("nothing is rated here; fill in the column fluency or error", path)
    return ratings
