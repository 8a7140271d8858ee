"""Folders that say in `config.json` what they hold, and in which format."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gec_hub.core import InputError
from gec_hub.formats.atomic import atomic_folder, write_atomic
from gec_hub.formats.lines import StrPath

FORMAT = 1


def _config(folder: StrPath) -> dict[str, Any]:
    try:
        return dict(json.loads((Path(folder) / "config.json").read_bytes()))
    except (OSError, TypeError, ValueError):
        return {}


def kind_of(folder: StrPath) -> str | None:
    return _config(folder).get("model_type")


def write_config(folder: Path, kind: str, fields: Mapping[str, Any]) -> None:
    config = {"model_type": kind, "format": FORMAT, **fields}
    write_atomic(folder / "config.json", json.dumps(config, indent=2, ensure_ascii=False) + "\n")


def read_config(folder: StrPath, kind: str) -> dict[str, Any]:
    config = _config(folder)
    if config.get("model_type") != kind:
        found = f"a {config['model_type']}" if "model_type" in config else "no readable config.json"
        raise InputError(f"expected a {kind} folder, but found {found}; check the path", folder)
    if config.get("format") != FORMAT:
        raise InputError(f"this folder has format {config.get('format')}; upgrade gec_hub to read it", folder)
    return config


@contextmanager
def new_folder(path: StrPath) -> Iterator[Path]:
    """Yield a folder to fill, which appears at `path` whole. Nothing that is there is ever replaced."""

    def check() -> None:
        if Path(path).is_file() or any(Path(path).glob("*")):
            raise InputError("this already exists; delete it or name a new folder", path)

    check()
    with atomic_folder(path) as folder:
        yield folder
        check()
