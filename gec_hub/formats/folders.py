"""Stored folders: the JSON file in which each says what it holds, and making one without losing another."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from gec_hub.core import InputError, check_format
from gec_hub.formats.atomic import atomic_folder, write_atomic
from gec_hub.formats.lines import StrPath


class Manifest(NamedTuple):
    """A folder is of this kind if the field `kind_key` of its `file` is `kind`."""

    kind: str
    maker: str
    """The command that makes such a folder."""
    file: str = "config.json"
    kind_key: str = "model_type"
    version_key: str = "format"
    version: int = 1

    def _record(self, folder: StrPath) -> dict[str, Any]:
        try:
            return dict(json.loads(Path(folder, self.file).read_bytes()))
        except (OSError, TypeError, ValueError):
            return {}

    def is_in(self, folder: StrPath) -> bool:
        return self._record(folder).get(self.kind_key) == self.kind

    def read(self, folder: StrPath) -> dict[str, Any]:
        record = self._record(folder)
        kind, version = record.get(self.kind_key), record.get(self.version_key)
        if kind != self.kind or not isinstance(version, int):
            found = f"no readable {self.file}" if kind in (None, self.kind) else f"a {kind}"
            raise InputError(f"expected a folder from `{self.maker}`, but found {found}", folder)
        check_format(version, self.version, "folder", folder)
        return record

    def write(self, folder: Path, fields: Mapping[str, Any]) -> dict[str, Any]:
        record = {self.kind_key: self.kind, self.version_key: self.version, **fields}
        write_atomic(folder / self.file, json.dumps(record, indent=2, ensure_ascii=False) + "\n")
        return record


@contextmanager
def new_folder(path: StrPath, own: Collection[str] = (), overwrite: bool = False) -> Iterator[Path]:
    """Yield a folder to fill, which appears at `path` whole.

    What is there is replaced only with `overwrite`, and only if its files are exactly the `own` ones.
    """

    def check() -> None:
        present = {entry.name for entry in Path(path).glob("*")}
        if present and present == set(own):
            if not overwrite:
                raise InputError("this already exists; name a new folder, or pass --overwrite", path)
        elif present or Path(path).is_file():
            raise InputError("this already exists, and is not ours to replace; name a new folder", path)

    check()
    with atomic_folder(path) as folder:
        yield folder
        check()
