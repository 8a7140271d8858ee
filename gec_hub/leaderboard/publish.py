"""Keep a folder of generated files up to date, and leave everything else in it alone.

A site's folder often also holds `.git`, `CNAME` or a Space's `README.md`. A manifest lists the files
that are ours to replace, and to remove once they are no longer wanted.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from gec_hub.core import InputError
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.folders import read_json
from gec_hub.leaderboard.records import FORMAT, Record

MANIFEST_FILE = ".gec-hub-files.json"


class _Manifest(Record):
    format: int = FORMAT
    files: tuple[str, ...] = ()


def _write_if_changed(path: Path, content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    if not path.is_file() or path.read_bytes() != data:
        write_atomic(path, data)


def _claim(folder: Path, names: Iterable[str]) -> None:
    _write_if_changed(folder / MANIFEST_FILE, _Manifest(files=tuple(sorted(names))).to_json())


def publish(folder: Path, files: Mapping[str, str | bytes]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file; choose a folder", folder)
    manifest = folder / MANIFEST_FILE
    owned = set(_Manifest.parse(read_json(manifest), manifest).files) if manifest.exists() else set()
    for name in files:
        if name not in owned and (folder / name).exists():
            raise InputError("gec-hub did not write this; move it, or choose another folder", folder / name)
    # Claiming first lets an interrupted run be repeated.
    _claim(folder, owned | set(files))
    for name, content in files.items():
        _write_if_changed(folder / name, content)
    for name in owned - set(files):
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink(missing_ok=True)
    _claim(folder, files)
