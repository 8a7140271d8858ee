"""Prepared models on disk: one for each model folder and precision, made again when its files change."""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from gec_hub.formats.atomic import atomic_folder
from gec_hub.formats.cache import cache_folder
from gec_hub.formats.lines import StrPath
from gec_hub.models.onnx.session import Session

logger = logging.getLogger(__name__)

_STAMP = "stamp.json"


def fingerprint(files: Iterable[Path]) -> list[str]:
    """Enough to tell that a file was replaced, without reading it."""
    return [f"{file.name} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in sorted(files)]


def _open(entry: Path, stamp: str) -> Session | None:
    # ONNX Runtime has no common class of errors, and whatever is wrong here is mended by preparing again.
    with suppress(Exception):
        if (entry / _STAMP).read_text("utf-8") == stamp:
            return Session(entry)
    return None


def _drop_orphans(root: Path) -> None:
    """Each training run prepares a model from a folder that it then moves."""
    for stamp in root.glob(f"*/{_STAMP}"):
        with suppress(OSError, ValueError, KeyError):
            if not Path(json.loads(stamp.read_bytes())["folder"]).exists():
                shutil.rmtree(stamp.parent)


def cached_session(
    folder: Path, precision: str, made_from: object, make: Callable[[Path], None], cache_dir: StrPath | None
) -> Session:
    """`make` fills an empty folder. It runs again whenever `made_from` is not what it was."""
    root, folder = Path(cache_dir or cache_folder()).expanduser() / "prepared", folder.resolve()
    entry = root / f"{folder.name}-{precision}-{hashlib.sha256(bytes(folder)).hexdigest()[:12]}"
    stamp = json.dumps({"folder": str(folder), "made_from": made_from})
    if session := _open(entry, stamp):
        return session
    from filelock import FileLock

    logger.info("Preparing %s for this machine; later runs reuse it.", folder.name)
    try:
        root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(root / "lock").acquire()
    except OSError:
        logger.warning("%s cannot be written, so nothing is kept; set HF_HOME to a folder that can", root)
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            make(Path(scratch))
            return Session(Path(scratch))
    with lock:
        if session := _open(entry, stamp):  # Another process was preparing it.
            return session
        _drop_orphans(root)
        for unfinished in root.glob(".*"):
            shutil.rmtree(unfinished, ignore_errors=True)
        with atomic_folder(entry) as partial:
            make(partial)
            (partial / _STAMP).write_text(stamp, "utf-8")
        return Session(entry)
