"""The JSON file in which a stored folder says what it holds, and its `format_version`."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath


class Manifest(NamedTuple):
    """A folder is of this kind if the field `key` of its `file` is `kind`."""

    file: str
    key: str
    kind: str
    version: int
    noun: str
    """What messages call the folder."""
    otherwise: str
    """The message for a folder of another kind."""

    def read(self, folder: StrPath) -> dict[str, Any]:
        try:
            record: dict[str, Any] = json.loads(Path(folder, self.file).read_bytes())
            kind, version = record[self.key], int(record["format_version"])
        except (OSError, ValueError, KeyError, TypeError):
            kind = None
        if kind != self.kind:
            raise InputError(self.otherwise, folder)
        if version > self.version:
            raise InputError(f"this {self.noun} has the newer format {version}; upgrade gec_hub", folder)
        return record
