"""A cache of finished stages. Each is a folder, named by a hash of all that it depends on."""

import hashlib
import json
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gec_hub.core import InputError
from gec_hub.formats.atomic import atomic_folder
from gec_hub.formats.lines import StrPath, open_binary, read_lines

logger = logging.getLogger(__name__)

FORMAT = 1
"""Part of every hash, so that no version reads the stages of another."""
NOTES = "stage.json"


def file_digest(path: StrPath) -> str:
    if str(path) == "-" or Path(path).is_fifo():
        raise InputError("this is read more than once, so it cannot be a pipe; save it as a file", path)
    with open_binary(path) as stream:
        try:
            return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
        except (OSError, EOFError) as error:
            raise InputError(f"cannot be read ({error}); fetch or compress it again", path) from error


def write_text(folder: Path, lines: Iterable[str]) -> dict[str, Any]:
    """Write a stage's lines, and return their size."""
    sentences = words = 0
    with (folder / "text.txt").open("w", encoding="utf-8", newline="\n") as file:
        for line in lines:
            file.write(f"{line}\n")
            sentences, words = sentences + 1, words + line.count(" ") + 1
    return {"sentences": sentences, "words": words}


def read_text(*folders: Path) -> list[str]:
    return [line for folder in folders for line in read_lines(folder / "text.txt")]


def notes(folder: Path) -> dict[str, Any]:
    return json.loads((folder / NOTES).read_bytes())


class Stages:
    def __init__(self, folder: Path):
        self.folder = folder
        self.used: dict[Path, None] = {}

    def _name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def get(self, name: str, inputs: object, build: Callable[[Path], dict[str, Any] | None]) -> Path:
        """The stage's folder. If it is not there yet, `build` fills it and may return notes on it.

        `inputs` is JSON, in which other stages stand as their paths.
        """
        key = json.dumps([FORMAT, inputs], default=self._name, sort_keys=True)
        folder = self.folder / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
        if not folder.exists():
            logger.info("Stage %s", name)
            started = time.process_time()
            with atomic_folder(folder) as partial:
                found = build(partial) or {}
                record = {"stage": name, "cpu_seconds": round(time.process_time() - started, 2), **found}
                (partial / NOTES).write_text(json.dumps(record, ensure_ascii=False), "utf-8")
        self.used[folder] = None
        return folder


@contextmanager
def open_stages(out: StrPath, folder: StrPath | None = None) -> Iterator[Stages]:
    """The cache in `folder`, or else beside `out`. One process has it at a time."""
    result = Path(out).resolve()
    path = Path(folder).resolve() if folder else result.with_name(f"{result.name}.stages")
    if path.is_relative_to(result):
        raise InputError("the stages cannot be kept inside the result; name another folder for them", path)
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path / "stages.lock").acquire(blocking=False)
    except Timeout as error:
        raise InputError(
            "another process is using these stages; wait, or name another folder", path
        ) from error
    with lock:
        yield Stages(path)
