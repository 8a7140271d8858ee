"""Benchmarks: each binds a corpus's split to its official metrics.

The names load on first use, so that scoring against a file does not import every corpus.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gec_hub.tasks.registry import TASKS, get_task
    from gec_hub.tasks.task import Task

__all__ = ["TASKS", "Task", "get_task"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("gec_hub.tasks.registry"), name)
