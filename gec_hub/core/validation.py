"""Settings checked by pydantic, with errors that name each setting. Importing this imports pydantic."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from gec_hub.core.errors import InputError

_Model = TypeVar("_Model", bound=BaseModel)
_MOST_FAULTS = 5


def validated(
    schema: type[_Model], record: Any, name: str | PathLike[str] | None = None, within: Sequence[str] = ()
) -> _Model:
    """`name` says where the record is from, and `within` which of its keys lead to this part of it."""
    try:
        return schema.model_validate(record)
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            place = ".".join(map(str, [*within, *fault["loc"]]))
            message = fault["msg"].removeprefix("Value error, ")
            if fault["type"] == "extra_forbidden":
                known = f" (there are {', '.join(schema.model_fields)})"
                message = "no such setting" + known * (len(fault["loc"]) == 1)
            faults.append(": ".join(filter(None, [place, message])))
        raise InputError("; ".join([*dict.fromkeys(faults)][:_MOST_FAULTS]), name) from None
