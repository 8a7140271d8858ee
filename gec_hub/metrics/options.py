"""A metric's options, read from the keyword-only arguments of its `__init__`.

    def __init__(self, gold: Gold, *, beta: Annotated[float, "the weight of recall in F"] = 0.5): ...

The type is `bool`, `int`, `float`, `str`, a `Literal` or `Sequence[str]`, with or without `| None`. An
option with a description gets a flag. One without, such as a server's limit, is only for Python and files.
"""

import math
import os
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from gec_hub.core import InputError

_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list of names",
}


class Option(NamedTuple):
    name: str
    kind: type
    """`bool`, `int`, `float`, `str`, or `list` for several strings."""
    default: Any
    description: str = ""
    choices: tuple[Any, ...] = ()
    optional: bool = False

    def checked(self, value: Any) -> Any:
        """The value as the option's own type."""
        if value is None and self.optional:
            return None
        if self.choices:
            # YAML reads the release 3.2 as a number.
            for choice in self.choices:
                if str(choice) == str(value):
                    return choice
            raise InputError(
                f"unknown {self.name} {value!r}; choose from {', '.join(map(str, self.choices))}"
            )
        converted = _converted(self.kind, value)
        if converted is None:
            raise InputError(f"{self.name} must be {_KINDS[self.kind]}, not {value!r}")
        return converted

    @property
    def help(self) -> str:
        if self.default is None or self.kind is list or self.default is False:
            return self.description
        return f"{self.description} (default: {self.default:{'g' * (self.kind is float)}})"


def _converted(kind: type, value: Any) -> Any:
    if kind is bool:
        return bool(value) if value in (0, 1) else None
    if kind is str:
        return os.fspath(value) if isinstance(value, str | os.PathLike) else None
    if kind is list:
        names = (
            value.split() if isinstance(value, str) else list(value) if isinstance(value, Iterable) else [0]
        )
        return names if all(isinstance(name, str) for name in names) else None
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        return None
    return kind(value) if kind is float or isinstance(value, Integral) or value % 1 == 0 else None


def _option(name: str, hint: Any, default: Any) -> Option:
    hint, description = get_args(hint) if get_origin(hint) is Annotated else (hint, "")
    members = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    (hint,) = (member for member in members if member is not NoneType)
    choices = get_args(hint) if get_origin(hint) is Literal else ()
    kind = type(choices[0]) if choices else list if get_origin(hint) else hint
    return Option(name, kind, default, description, choices, NoneType in members)


def options_of(constructor: Callable[..., None]) -> dict[str, Option]:
    hints, defaults = constructor.__annotations__, constructor.__kwdefaults__ or {}
    return {name: _option(name, hints[name], default) for name, default in defaults.items()}
