"""Text files as lines. Every reader in the package starts here.

Files are UTF-8, with or without a BOM, and gzipped if their name ends in `.gz`. `-` is standard
input. Lines end at LF, so U+2028, U+0085 and control characters stay inside their sentence.
"""

import gzip
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from pathlib import Path
from typing import IO, cast

from gec_hub.core import InputError, LimitError

StrPath = str | PathLike[str]

MAX_LINE_BYTES = 64 << 20


def open_binary(path: StrPath) -> AbstractContextManager[IO[bytes]]:
    if str(path) == "-":
        return nullcontext(sys.stdin.buffer)
    try:
        return cast(IO[bytes], gzip.open(path)) if str(path).endswith(".gz") else Path(path).open("rb")
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}); check the path", path) from error


def decode(data: bytes, name: StrPath | None, first_line: int = 1) -> str:
    """`data` as text, with any BOM kept."""
    try:
        text = data.decode()
        fault = 0 if first_line == 1 and "\0" in text[:2] else -1  # UTF-16 without a BOM decodes too
    except UnicodeDecodeError as error:
        fault = error.start
    if fault >= 0:
        line = first_line + data.count(b"\n", 0, fault)
        raise InputError("this is not UTF-8 text; save the file as plain text in UTF-8", name, line)
    return text


def decode_lines(stream: IO[bytes], name: StrPath | None = None) -> Iterator[str]:
    """The lines of an open binary stream, without their endings, in constant memory."""
    number = 1
    try:
        while chunk := stream.read(1 << 18):
            rest = stream.readline(MAX_LINE_BYTES)
            if len(rest) == MAX_LINE_BYTES:
                line = number + chunk.count(b"\n")
                raise LimitError(f"a line is longer than {MAX_LINE_BYTES >> 20} MB; split it", name, line)
            text = decode(chunk + rest, name, number)
            if number == 1:
                text = text.removeprefix("\ufeff")
                if "\n" not in text:
                    text = text.replace("\r", "\n")
            lines = text.removesuffix("\n").split("\n")
            number += len(lines)
            yield from [line.rstrip("\r") for line in lines] if "\r" in text else lines
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"not a whole gzip file ({error}); fetch or compress it again", name) from error


def iter_lines(path: StrPath) -> Iterator[str]:
    with open_binary(path) as stream:
        yield from decode_lines(stream, path)


def read_lines(path: StrPath) -> list[str]:
    return list(iter_lines(path))
