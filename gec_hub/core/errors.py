"""Errors that a user can act on. The command prints these without a traceback."""

from os import PathLike


class GecError(Exception):
    """A problem whose message gives the cause and the remedy."""


class InputError(GecError, ValueError):
    """Malformed, misaligned or missing input. The message starts with the file and line, where known."""

    def __init__(self, message: str, path: str | PathLike[str] | None = None, line: int | None = None):
        place = [str(part) for part in (path, line and f"line {line}") if part]
        super().__init__(f"{', '.join(place)}: {message}" if place else message)
        self.message, self.path, self.line = message, path, line


class LimitError(InputError):
    """Input past a stated limit."""


class MissingExtraError(GecError, ImportError):
    """An optional dependency is not installed. The message says how to install it."""


def check_format(found: object, known: int, noun: str, path: str | PathLike[str] | None = None) -> None:
    """Refuse what a later release stored."""
    if isinstance(found, int) and found > known:
        raise InputError(f"this {noun} has format {found}; upgrade gec_hub to read it", path)
