"""Text files as lines. Every reader in the package starts here.

Files are gzipped if their name ends in `.gz`, and `-` is standard input. Lines end at LF, so U+2028, U+0085
and control characters stay inside their sentence.
"""

import codecs
import gzip
import logging
import math
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import IO, cast

from gec_hub.core import InputError, LimitError
from gec_hub.formats.inputs import note_input

logger = logging.getLogger(__name__)

StrPath = str | PathLike[str]

MAX_LINE_BYTES = 64 << 20
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp932": "Shift JIS",
    "gb18030": "GBK",
    "cp1252": "Windows-1252",
    "cp950": "Big5",
    "euc_jp": "EUC-JP",
    "cp1251": "Windows-1251",
    "cp1250": "Windows-1250",
}
"""What Excel, Notepad and PowerShell save. Of those that fit a file equally well, the first is taken."""
_CHUNK = 1 << 18
_SAMPLE = 1 << 12
_MAX_CHAOS = 0.2
_REMEDY = "save the file as plain text in UTF-8"


def is_gzip(path: StrPath) -> bool:
    return str(path).lower().endswith(".gz")


def open_binary(path: StrPath) -> AbstractContextManager[IO[bytes]]:
    note_input(path)
    if str(path) == "-":
        return nullcontext(sys.stdin.buffer)
    try:
        return cast(IO[bytes], gzip.open(path)) if is_gzip(path) else Path(path).open("rb")
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}); check the path", path) from error


def _sample(chunk: bytes) -> bytes:
    """Some lines from the first that is not ASCII. Damage further on is then an error that names its line."""
    start = chunk.rfind(b"\n", 0, chunk.decode("ascii", "replace").find("\ufffd")) + 1
    lines = chunk[start : chunk.find(b"\n", start + _SAMPLE) + 1 or None]
    return lines.removesuffix(b"\n") if len(lines) % 2 else lines  # In UTF-16, LF is half of a character.


@lru_cache(maxsize=16)  # A table is read in several passes, and its encoding is reported once.
def _encoding(sample: bytes, name: str) -> str:
    """Valid UTF-8 is UTF-8, however odd its text, so no threshold may rule it out."""
    from charset_normalizer import from_bytes

    names = list(ENCODINGS)
    matches = from_bytes(sample, threshold=math.inf, cp_isolation=names, preemptive_behaviour=False)
    fitting = [
        encoding
        for match in matches
        for encoding in match.could_be_from_charset
        if encoding == "utf_8" or match.bom or (match.chaos < _MAX_CHAOS and not matches[0] < match)
    ]
    encoding = min(fitting, key=names.index, default="utf_8")
    if encoding != "utf_8":
        logger.warning("%s: read as %s", name, ENCODINGS[encoding])
    return encoding


def _chunks(stream: IO[bytes], name: StrPath | None) -> Iterator[bytes]:
    """Each but the last ends at an LF byte."""
    try:
        while chunk := stream.read(_CHUNK):
            yield chunk + stream.readline(MAX_LINE_BYTES)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"not a whole gzip file ({error}); fetch or compress it again", name) from error


class Text:
    """The text of an open binary stream, in pieces of whole lines, in constant memory.

    Line ends and a UTF-8 BOM are kept, so encoding the text in `encoding` gives the file back. `encoding` is
    settled by the first piece that is not ASCII.
    """

    def __init__(self, stream: IO[bytes], name: StrPath | None = None):
        self.stream, self.name = stream, name
        self.encoding = "utf_8"

    def __iter__(self) -> Iterator[str]:
        decoder, line, rest = None, 1, ""
        try:
            for chunk in _chunks(self.stream, self.name):
                if len(chunk) - chunk.rfind(b"\n") > MAX_LINE_BYTES:
                    message = f"a line is longer than {MAX_LINE_BYTES >> 20} MB; split it"
                    raise LimitError(message, self.name, line + chunk.count(b"\n"))
                if not decoder and not chunk.isascii():
                    self.encoding = _encoding(_sample(chunk), str(self.name or "The text"))
                    decoder = codecs.getincrementaldecoder(self.encoding)()
                text = rest + (decoder.decode(chunk) if decoder else chunk.decode())
                if line == 1 and "\0" in text[:2]:
                    raise InputError(f"this is not text, or is UTF-16 without a BOM; {_REMEDY}", self.name, 1)
                end = text.rfind("\n") + 1 if len(chunk) >= _CHUNK else len(text)
                line, rest = line + text.count("\n"), text[end:]
                if end:
                    yield text[:end]
            if rest := rest + (decoder.decode(b"", final=True) if decoder else ""):
                yield rest
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            message = f"this is not {ENCODINGS[self.encoding]} text; {_REMEDY}"
            raise InputError(message, self.name, line) from None


def encoding_of(path: StrPath) -> str:
    """The codec in which to write a file back."""
    with open_binary(path) as stream:
        text = Text(stream, path)
        for piece in text:
            if not piece.isascii():
                break
        return text.encoding


def decode_lines(stream: IO[bytes], name: StrPath | None = None) -> Iterator[str]:
    """The lines of an open binary stream, without their endings, in constant memory."""
    for number, text in enumerate(Text(stream, name)):
        if number == 0:
            text = text.removeprefix("\ufeff")
            if "\n" not in text:
                text = text.replace("\r", "\n")
        lines = text.removesuffix("\n").split("\n")
        yield from [line.rstrip("\r") for line in lines] if "\r" in text else lines


def iter_lines(path: StrPath) -> Iterator[str]:
    with open_binary(path) as stream:
        yield from decode_lines(stream, path)


def read_lines(path: StrPath) -> list[str]:
    return list(iter_lines(path))
