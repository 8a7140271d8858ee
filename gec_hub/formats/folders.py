"""Stored folders: the JSON file in which each says what it holds, and making one without losing another."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from gec_hub.core import InputError, check_format
from gec_hub.formats.atomic import atomic_folder, check_folder_name, write_atomic
from gec_hub.formats.lines import StrPath, iter_lines


def read_json(path: StrPath) -> Any:
    try:
        return json.loads("\n".join(iter_lines(path)))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON ({error.msg}); restore the file", path, error.lineno) from None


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
        write_atomic(folder / self.file, json.dumps(record, indent=2) + "\n")
        return record

    def replacing(
        self, path: StrPath, files: Collection[str], overwrite: bool
    ) -> AbstractContextManager[Path]:
        """As `new_folder`, but `overwrite` replaces a folder of this kind that has only its `files`."""

        def check() -> None:
            if not (self.is_in(path) and all(entry.name in files for entry in Path(path).iterdir())):
                _check_free(path)
            elif not overwrite:
                raise InputError("this already exists; name a new folder, or pass --overwrite", path)

        return _checked(path, check)


def _check_free(path: StrPath) -> None:
    if Path(path).is_file() or any(Path(path).glob("*")):
        raise InputError("this already exists; delete it or name a new folder", path)


@contextmanager
def _checked(path: StrPath, check: Callable[[], None]) -> Iterator[Path]:
    check_folder_name(path)
    check()
    with atomic_folder(path) as folder:
        yield folder
        check()


def new_folder(path: StrPath) -> AbstractContextManager[Path]:
    """Gives a folder to fill, which appears at `path` whole. Nothing that is there is ever replaced."""
    return _checked(path, lambda: _check_free(path))
