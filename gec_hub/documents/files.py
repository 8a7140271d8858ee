"""Documents on disk."""

import codecs
import gzip
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO

from gec_hub.core import InputError, Language
from gec_hub.documents import markdown, prose
from gec_hub.documents.chunks import CHUNK
from gec_hub.documents.correction import Correction
from gec_hub.formats.atomic import atomic_file
from gec_hub.formats.lines import decode, open_binary
from gec_hub.text import guess_language

MARKDOWN = (".md", ".markdown")
_OTHER_PEOPLES = {"node_modules", "site-packages"}


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def find(paths: Sequence[str]) -> list[str]:
    """The named files, and the Markdown files in the named folders, each once."""
    found: dict[Path, str] = {}
    for path in paths:
        inside = list(_markdown_in(path)) if Path(path).is_dir() else [path]
        if not inside:
            raise InputError("this folder holds no .md or .markdown file; name the files to read", path)
        for name in inside:
            found.setdefault(Path(name).resolve(), name)
    return list(found.values())


def _markdown_in(folder: str) -> Iterator[str]:
    """Hidden folders, installed packages and links, which may lead outside the folder, are passed over."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _OTHER_PEOPLES)
        files = (Path(parent, name) for name in sorted(names) if is_markdown(name))
        yield from (str(file) for file in files if not file.is_symlink())


def read(path: str) -> Iterator[str]:
    """A file's text in pieces, exactly as it is, with any byte order mark and its own line ends."""
    line = 1
    with open_binary(path) as stream:
        try:
            while data := stream.read(CHUNK):
                data += _rest_of_character(data, stream)
                yield decode(data, path, line)
                line += data.count(b"\n")
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"not a whole gzip file ({error}); fetch or compress it again", path) from error


def _rest_of_character(data: bytes, stream: IO[bytes]) -> bytes:
    decoder, rest = codecs.getincrementaldecoder("utf-8")("replace"), b""
    decoder.decode(data[-3:])
    while decoder.getstate()[0] and len(rest) < 3 and (byte := stream.read(1)):
        decoder.decode(byte)
        rest += byte
    return rest


def with_language(pieces: Iterator[str]) -> tuple[Language, Iterator[str]]:
    """The language of the prose at the start of a document, and the whole document."""
    head = next(pieces, "")
    parsed = markdown.normalise(head[markdown.preamble(head) :], indented_code=False)
    return guess_language("".join(passage.text for passage in prose.passages(parsed))), chain([head], pieces)


class _Unchanged(Exception):
    pass


def rewrite(path: str, corrections: Iterable[Correction]) -> Iterator[Correction]:
    """Pass on a file's corrections, and after the last replace the file with their text, in one step."""
    file = Path(path)
    if path == "-" or path.endswith(".gz") or not file.is_file():
        raise InputError("only a plain text file can be corrected in place; print the result instead", path)
    before = file.stat()
    if not before.st_mode & 0o222 or not os.access(file, os.W_OK):
        raise InputError("this file is read-only; make it writable, or print the result instead", path)
    with suppress(_Unchanged), atomic_file(path) as partial:
        partial.touch(0o600)
        changed = False
        with partial.open("w", encoding="utf-8", newline="") as out:
            for correction in corrections:
                out.write(correction.text)
                changed = changed or correction.text != correction.source
                yield correction
        if not changed:
            raise _Unchanged
        now = file.stat()
        if (now.st_mtime_ns, now.st_size) != (before.st_mtime_ns, before.st_size):
            raise InputError("changed while it was being corrected, and was left as it is; run again", path)
