"""Writes that land whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gec_hub.core import GecError, InputError
from gec_hub.formats.lines import StrPath, is_gzip


def check_folder_name(path: StrPath) -> None:
    if str(path) == "-" or is_gzip(path):
        raise InputError("the result is a folder, which cannot be printed or gzipped; name a folder", path)


def _sibling(target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return target.with_name(f".{os.urandom(6).hex()}.partial{target.suffix}")


@contextmanager
def _explaining_a_full_disk(target: Path) -> Iterator[None]:
    """SQLite, torch and safetensors each report one with an error of their own."""
    try:
        yield
    except Exception as error:
        if isinstance(error, GecError) or shutil.disk_usage(target.parent).free >= 1 << 20:
            raise
        raise InputError("the disk is full; make room, or name a place on another disk", target) from error


@contextmanager
def atomic_file(path: StrPath) -> Iterator[Path]:
    """Yield a path to write to. On success it replaces `path`, keeping its permissions and links to it."""
    if Path(path).is_char_device() or Path(path).is_fifo():
        yield Path(path)
        return
    target = Path(path).resolve()
    partial = _sibling(target)
    try:
        with _explaining_a_full_disk(target):
            yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_atomic(path: StrPath, content: str | bytes) -> None:
    with atomic_file(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def atomic_folder(path: StrPath) -> Iterator[Path]:
    """Yield an empty folder to fill. On success it replaces `path` and everything in it.

    The caller must know that an existing `path` is its own to replace.
    """
    target = Path(path).resolve()
    partial, previous = _sibling(target), _sibling(target)
    partial.mkdir()
    try:
        with _explaining_a_full_disk(target):
            yield partial
        if target.exists():
            target.rename(previous)
        partial.rename(target)
    finally:
        if previous.exists() and not target.exists():
            previous.rename(target)
        shutil.rmtree(partial, ignore_errors=True)
        shutil.rmtree(previous, ignore_errors=True)
