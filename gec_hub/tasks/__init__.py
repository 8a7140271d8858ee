"""Benchmarks: each binds a corpus's split to its official metrics."""

from gec_hub.tasks.registry import TASKS, get_task
from gec_hub.tasks.task import Task

__all__ = ["TASKS", "Task", "get_task"]
