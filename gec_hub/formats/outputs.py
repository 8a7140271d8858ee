"""The one rule for writing a file that a user names.

It lands whole or not at all, and never over an input. `-` is standard output, and a name that ends in `.gz`
is gzipped.
"""

import gzip
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from typing import IO, TextIO, cast

from gec_hub.core import InputError
from gec_hub.formats.atomic import atomic_file
from gec_hub.formats.inputs import is_input
from gec_hub.formats.lines import StrPath, is_gzip

_OTHER_COMPRESSION = (".bz2", ".xz", ".zst")
_reserved_stdout: ContextVar[TextIO] = ContextVar("reserved_stdout")


def check_output(path: StrPath) -> None:
    """Refuse a name that `open_output` would, so that no work is done in vain."""
    file = Path(path)
    if str(path) == "-":
        return
    if is_input(path):
        raise InputError("this is also an input, and writing would destroy it; name another file", path)
    if file.is_dir() or str(path).endswith(os.sep):
        raise InputError("this is a folder; name a file to write", path)
    if file.exists() and not os.access(file, os.W_OK):
        raise InputError("this file is read-only; make it writable, or name another", path)
    if file.suffix.lower() in _OTHER_COMPRESSION:
        raise InputError(f"{file.suffix} files are not written; end the name in .gz to compress it", path)


@contextmanager
def reserving_stdout() -> Iterator[None]:
    """Keep standard output for the file named `-`. What is printed meanwhile goes to standard error."""
    token = _reserved_stdout.set(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _reserved_stdout.reset(token)


@contextmanager
def open_output(path: StrPath, compression: int = 6) -> Iterator[IO[bytes]]:
    """A stream to write to, which may not be able to seek. `compression` is gzip's level."""
    check_output(path)
    if str(path) == "-":
        stdout = _reserved_stdout.get(sys.stdout)
        stdout.flush()
        yield stdout.buffer
        stdout.buffer.flush()
        return
    with atomic_file(path) as partial, partial.open("wb") as file:
        if is_gzip(path):
            with gzip.GzipFile("", "wb", compression, file, mtime=0) as packed:
                yield cast(IO[bytes], packed)
        else:
            yield file
        check_output(path)  # Inputs may have been opened while the output was being written.


def write_output(path: StrPath, content: str | bytes | Iterable[str]) -> None:
    """Text is written as UTF-8. Pieces are joined as they are, so lines bring their own ends."""
    with open_output(path) as file:
        for piece in [content] if isinstance(content, str | bytes) else content:
            file.write(piece.encode() if isinstance(piece, str) else piece)
