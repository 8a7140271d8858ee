"""Grammatical error correction for English, Japanese and Chinese.

`score`, `load_dataset` and `load` import what they need on first use, so that scoring a file never
pays for torch.
"""

from importlib import import_module
from typing import Any

from gec_hub.core import Edit, Example, GecError, InputError, Reference, Result, Score
from gec_hub.core.version import __version__

__all__ = ["Edit", "Example", "GecError", "InputError", "Reference", "Result", "Score", "__version__"]

_ENTRY_POINTS = {
    "score": "gec_hub.tasks.scoring",
    "load_dataset": "gec_hub.hub.datasets",
    "load": "gec_hub.systems",
}


def __getattr__(name: str) -> Any:
    if name not in _ENTRY_POINTS:
        raise AttributeError(f"module 'gec_hub' has no attribute {name!r}")
    return getattr(import_module(_ENTRY_POINTS[name]), name)


def __dir__() -> list[str]:
    return [*__all__, *_ENTRY_POINTS]
