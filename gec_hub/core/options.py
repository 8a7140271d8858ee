"""A function's options are its parameters that have defaults, with the types that they are annotated with."""

from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from typing import Any

from gec_hub.core.errors import InputError


def options_of(function: Callable[..., object]) -> dict[str, Any]:
    """Each option's type, by name."""
    parameters = signature(function, eval_str=True).parameters.values()
    return {one.name: one.annotation for one in parameters if one.default is not one.empty}


def check_options(
    function: Callable[..., object], given: Mapping[str, object], owner: str, others: Sequence[str] = ()
) -> None:
    """Refuse an unknown option or a value of another type. `others` are further names to suggest."""
    if not given:
        return
    from pydantic import ConfigDict, TypeAdapter, ValidationError

    types = options_of(function)
    for name, value in given.items():
        if name not in types:
            known = ", ".join([*others, *types])
            raise InputError(f"{owner} has no option {name!r}" + f"; choose from {known}" * bool(known))
        try:
            adapter = TypeAdapter(types[name], config=ConfigDict(arbitrary_types_allowed=True))
            adapter.validate_python(value, strict=True)
        except ValidationError as error:
            reason = error.errors()[0]["msg"].removeprefix("Input ")
            raise InputError(f"{name} {reason}, not {value!r}") from None
