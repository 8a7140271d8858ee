"""Checking that a file is what it claims to be, and unpacking archives into the cache."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from gec_hub.core import InputError, LimitError
from gec_hub.formats.atomic import atomic_folder
from gec_hub.formats.cache import cache_folder

MAX_UNPACKED_BYTES = 20 << 30
MAX_MEMBERS = 100_000
_SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(_SUFFIXES)


def check_content(path: Path, name: object = None) -> None:
    """Refuse the things that a failed download leaves in place of data."""
    with path.open("rb") as file:
        head = file.read(512).removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if head.startswith(b"version https://git-lfs"):
        raise InputError("this is a Git LFS pointer, not the data; run `git lfs pull`", str(name or path))
    if head.startswith((b"<!doctype html", b"<html")):
        message = "this is an HTML page, not the data; open it in a browser to see what the site asks for"
        raise InputError(message, str(name or path))


def _members(archive: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    """Regular files only: links and devices are never created."""
    import tarfile
    import zipfile

    if archive.name.lower().endswith(".zip"):
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    yield info.filename, info.file_size, zipped.open(info)
    else:
        with tarfile.open(archive) as tarred:
            for member in tarred:
                if member.isfile() and (content := tarred.extractfile(member)):
                    yield member.name, member.size, content
            # tarfile stops quietly at a missing header; reading on makes the decompressor check its end.
            while tarred.fileobj and tarred.fileobj.read(1 << 20):
                pass


def extract(archive: Path, folder: Path, name: object = None) -> None:
    """Unpack into an empty folder, and nowhere else."""
    import lzma
    import tarfile
    import zipfile
    import zlib

    shown, total = str(name or archive), 0
    check_content(archive, shown)
    try:
        for count, (member, size, content) in enumerate(_members(archive), 1):
            path = PurePosixPath(member.replace("\\", "/"))
            if path.is_absolute() or ".." in path.parts or ":" in member.split("/")[0]:
                raise InputError(f"its member {member!r} points outside the archive; do not use it", shown)
            total += size
            if total > MAX_UNPACKED_BYTES or count > MAX_MEMBERS:
                limits = f"{MAX_UNPACKED_BYTES >> 30} GB or {MAX_MEMBERS:,} files"
                raise LimitError(f"unpacks to more than {limits}; unpack it yourself", shown)
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with content, (folder / path).open("wb") as target:
                shutil.copyfileobj(content, target)
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, OSError) as error:
        if getattr(error, "errno", None):  # A full disk is not a damaged archive.
            raise
        raise InputError("this archive is truncated or damaged; download it again", shown) from error


def stamp(path: Path) -> str:
    """Changes whenever the file does, even if its size and modification time are put back."""
    status = path.stat()
    return f"{path.resolve()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def unpacked(archive: Path) -> Path:
    """The cached contents of a user's archive."""
    folder = cache_folder() / "unpacked" / hashlib.sha256(os.fsencode(stamp(archive))).hexdigest()[:16]
    if not folder.exists():
        from filelock import FileLock

        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                with atomic_folder(folder) as partial:
                    extract(archive, partial)
    return folder
