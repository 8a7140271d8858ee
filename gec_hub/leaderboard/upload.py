"""A submitted file as lines: plain text, gzip, or a zip holding one file."""

import gzip
import io
import re
import sys
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from gec_hub.core import InputError, LimitError
from gec_hub.formats.lines import StrPath, decode_lines
from gec_hub.leaderboard.config import Limits

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ValueError)


class Upload(NamedTuple):
    """A file as received. Messages use its bare name, so they read the same on every machine."""

    name: str
    data: bytes


def system_name(filename: str) -> str:
    return re.sub(r"(?i)(?<=.)(\.(txt|tsv|csv|jsonl?|md|out))?(\.zip)?(\.gz)?$", "", filename)


def _at_most(stream: IO[bytes], megabytes: float, what: str, name: str) -> bytes:
    limit = int(megabytes * 1_000_000)
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise LimitError(f"{what} is over the limit of {megabytes:g} MB; send only the system's output", name)
    return data


def read_upload(path: StrPath, limits: Limits) -> Upload:
    if str(path) == "-":
        return Upload("stdin", _at_most(sys.stdin.buffer, limits.file_mb, "the file", "stdin"))
    file = Path(path)
    if not file.exists() or file.is_dir():
        raise InputError("this is not a file; check the path", path)
    with file.open("rb") as stream:
        name = "".join(char if char.isprintable() else "?" for char in file.name)
        return Upload(name, _at_most(stream, limits.file_mb, "the file", name))


def is_litter(path: str) -> bool:
    """Whether a file is one that desktops add to folders and archives."""
    parts = PurePosixPath(path.replace("\\", "/")).parts
    hidden = any(part == "__MACOSX" or (part.startswith(".") and part != "..") for part in parts)
    return hidden or not parts or parts[-1].lower() in ("thumbs.db", "desktop.ini")


def only_file(names: Iterable[str], archive: str) -> str:
    """The one file that a submission holds."""
    files = sorted(name for name in names if not is_litter(name))
    if len(files) != 1:
        listed = f" ({', '.join(map(repr, files[:3]))}{', ...' * (len(files) > 3)})" if files else ""
        raise InputError(f"it holds {len(files)} files{listed}; zip the system's output alone", archive)
    return files[0]


def _unzip(upload: Upload, megabytes: float) -> bytes:
    with zipfile.ZipFile(io.BytesIO(upload.data)) as archive:
        names = (member.filename for member in archive.infolist() if not member.is_dir())
        member = archive.getinfo(only_file(names, upload.name))
        # Only these two methods let zipfile stop inflating at the limit.
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("zip it again with ordinary compression and no password", upload.name)
        with archive.open(member) as stream:
            return _at_most(stream, megabytes, "the unpacked file", upload.name)


def _unpack(upload: Upload, megabytes: float) -> bytes:
    try:
        if upload.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return _unzip(upload, megabytes)
        if upload.data.startswith(b"\x1f\x8b"):
            with gzip.open(io.BytesIO(upload.data)) as stream:
                return _at_most(stream, megabytes, "the unpacked file", upload.name)  # type: ignore[arg-type]
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"the archive is damaged ({error}); make it again", upload.name) from None
    return upload.data


def upload_lines(upload: Upload, limits: Limits) -> list[str]:
    return list(decode_lines(io.BytesIO(_unpack(upload, limits.unpacked_mb)), upload.name))
