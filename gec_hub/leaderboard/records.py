"""What every stored record shares: validation, plain error messages and a format version."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, StringConstraints

from gec_hub.core import check_format
from gec_hub.core.validation import validated

FORMAT = 1

Key = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$")]
"""The name of a track or test set, which is part of paths and addresses."""


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @classmethod
    def parse(cls, data: object, path: Path | str | None = None) -> Self:
        check_format(data.get("format") if isinstance(data, dict) else None, FORMAT, "file", path)
        return validated(cls, data, path)

    def to_json(self) -> str:
        return self.model_dump_json(indent=2, exclude_none=True) + "\n"
