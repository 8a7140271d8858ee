"""The files that the running job reads, which it may therefore not write over."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from os import PathLike
from pathlib import Path

_inputs: ContextVar[set[tuple[int, int]] | None] = ContextVar("inputs", default=None)


def _identity(path: str | PathLike[str]) -> tuple[int, int] | None:
    """The same for every name of a file, links and redirected standard input included."""
    try:
        found = os.fstat(sys.stdin.fileno()) if str(path) == "-" else Path(path).stat()
    except (OSError, ValueError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def note_input(path: str | PathLike[str]) -> None:
    if (inputs := _inputs.get()) is not None and (identity := _identity(path)):
        inputs.add(identity)


def is_input(path: str | PathLike[str]) -> bool:
    return _identity(path) in (_inputs.get() or ())


@contextmanager
def reading(paths: Iterable[str | PathLike[str]] = ()) -> Iterator[None]:
    """Within this, `paths` are inputs, and so is each file that `lines.open_binary` opens."""
    token = _inputs.set(set(_inputs.get() or ()))
    try:
        for path in paths:
            note_input(path)
        yield
    finally:
        _inputs.reset(token)
