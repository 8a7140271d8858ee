"""Results kept on disk under a hash of all that made them, so that a table is quick to make again."""

import hashlib
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from gec_hub.core import InputError, Result
from gec_hub.core.version import __version__
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.cache import cache_folder


def _installed() -> list[str]:
    """Every package's name and version, since a parser or a tokeniser can change a score."""
    return sorted(path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))


def remembered(inputs: object, score: Callable[[], list[Result]]) -> list[Result]:
    """`inputs` is JSON. Results hold counts and line numbers, so no text is kept."""
    key = hashlib.sha256(json.dumps([__version__, _installed(), inputs]).encode()).hexdigest()
    path = cache_folder() / "tables" / f"{key}.json"
    with suppress(OSError, ValueError, InputError):
        return list(map(Result.from_dict, json.loads(path.read_bytes())))
    results = score()
    with suppress(OSError, InputError):
        write_atomic(path, json.dumps([result.to_dict() for result in results]))
    return results
