"""Documents on disk."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from gec_hub.core import GecError, InputError
from gec_hub.documents.anchors import linked_anchors
from gec_hub.documents.chunks import CHUNK
from gec_hub.documents.correction import Correction
from gec_hub.documents.reading import first_chunk
from gec_hub.documents.syntaxes import SUFFIXES, get_syntax, syntax_of_text
from gec_hub.formats.atomic import atomic_file
from gec_hub.formats.lines import ENCODINGS, Text, encoding_of, is_gzip, open_binary
from gec_hub.text import get_language, identify_language

# The HTML in a folder is usually built from its other files.
_IN_FOLDERS = (*SUFFIXES["markdown"], *SUFFIXES["rst"], *SUFFIXES["latex"])
_OTHER_PEOPLES = {"node_modules", "site-packages"}
_ENOUGH_ENGLISH = 0.25


def is_markdown(path: str) -> bool:
    return path.lower().endswith(SUFFIXES["markdown"])


def find(paths: Sequence[str]) -> list[str]:
    """The named files, and the documents in the named folders, each once."""
    found: dict[Path, str] = {}
    for path in paths:
        inside = list(_documents_in(path)) if Path(path).is_dir() else [path]
        if not inside:
            raise InputError("this folder holds no .md, .rst or .tex file; name the files to read", path)
        for name in inside:
            found.setdefault(Path(name).resolve(), name)
    return list(found.values())


def _documents_in(folder: str) -> Iterator[str]:
    """Hidden folders, installed packages and links, which may lead outside the folder, are passed over."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _OTHER_PEOPLES)
        files = (Path(parent, name) for name in sorted(names) if name.lower().endswith(_IN_FOLDERS))
        yield from (str(file) for file in files if not file.is_symlink())


def read(path: str) -> Iterator[str]:
    """A file's text in pieces, exactly as it is, with any byte order mark and its own line ends."""
    with open_binary(path) as stream:
        yield from Text(stream, path)


def anchors_in(paths: Iterable[str]) -> set[str]:
    """The headings that these files link to. One that cannot be read is reported when its turn comes."""
    found: set[str] = set()
    for path in paths:
        with suppress(GecError):
            for piece in read(path) if path != "-" and Path(path).is_file() else ():
                found |= linked_anchors(piece)
    return found


def with_language(pieces: Iterable[str], syntax: str | None, tokenized: bool) -> tuple[str, Iterator[str]]:
    """The language of the prose at the start of a document, and the whole document."""
    head, rest = first_chunk(pieces)
    if tokenized:
        texts = head[:CHUNK].splitlines()
    else:
        syntax = syntax or syntax_of_text(head)
        if syntax != "markdown":  # The others are read only whole.
            head += "".join(rest)
        reader = get_syntax(syntax)
        body = head[reader.preamble(head) : CHUNK if syntax == "markdown" else None]
        texts = [passage.text for passage in reader.read(reader.prepare(body)).passages]
    return language_of(texts), chain([head], rest)


def language_of(paragraphs: Sequence[str]) -> str:
    """English that quotes another language at length is still English."""
    language = identify_language(" ".join(paragraphs))
    if language.code == "en" or not language.spaced:
        return language.code
    english = sum(map(len, filter(get_language("en").recognises, paragraphs)))
    return "en" if english > _ENOUGH_ENGLISH * sum(map(len, paragraphs)) else language.code


class _Unchanged(Exception):
    pass


def rewrite(path: str, corrections: Iterable[Correction]) -> Iterator[Correction]:
    """Pass on a file's corrections, and after the last replace the file with their text, in one step."""
    file = Path(path)
    if path == "-" or is_gzip(path) or not file.is_file():
        raise InputError("only a plain text file can be corrected in place; print the result instead", path)
    before = file.stat()
    if not before.st_mode & 0o222 or not os.access(file, os.W_OK):
        raise InputError("this file is read-only; make it writable, or print the result instead", path)
    encoding = encoding_of(path)
    with suppress(_Unchanged), atomic_file(path) as partial:
        partial.touch(0o600)
        changed = False
        with partial.open("w", encoding=encoding, newline="") as out:
            for correction in corrections:
                try:
                    out.write(correction.text)
                except UnicodeEncodeError as error:
                    lacked, name = error.object[error.start], ENCODINGS[encoding]
                    message = f"a correction needs {lacked!r}, which {name} lacks; save the file as UTF-8"
                    raise InputError(message, path) from None
                changed = changed or correction.text != correction.source
                yield correction
        if not changed:
            raise _Unchanged
        now = file.stat()
        if (now.st_mtime_ns, now.st_size) != (before.st_mtime_ns, before.st_size):
            raise InputError("changed while it was being corrected, and was left as it is; run again", path)
