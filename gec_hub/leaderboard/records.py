"""What every stored record shares: validation, plain error messages and a format version."""

import unicodedata
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

from gec_hub.core import check_format
from gec_hub.core.validation import validated

FORMAT = 1
_DIRECTION_MARKS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def _one_line(text: str) -> str:
    text = " ".join(text.split())
    if any(unicodedata.category(char) in ("Cc", "Cs") or char in _DIRECTION_MARKS for char in text):
        raise ValueError("remove its control characters")
    if not 0 < len(text) <= 100:
        raise ValueError("give 1 to 100 characters")
    return text


def _with_zone(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


Name = Annotated[str, AfterValidator(_one_line)]
"""Free text from a participant. It is never used as a path."""

Key = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$")]
"""The name of a track or test set, which is part of paths and addresses."""

Moment = Annotated[datetime, AfterValidator(_with_zone)]
"""A time in UTC."""


def folded(name: str) -> str:
    """The form in which names are compared: case, width, spaces and invisible characters do not count."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in letters if not char.isspace() and unicodedata.category(char) != "Cf")


def show_time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @classmethod
    def parse(cls, data: Any, path: Path | str | None = None) -> Self:
        check_format(data.get("format") if isinstance(data, dict) else None, FORMAT, "file", path)
        return validated(cls, data, path)

    def to_json(self) -> str:
        return self.model_dump_json(indent=2) + "\n"
