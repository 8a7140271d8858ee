"""Run a shared task from one folder: check and score submissions, and build a static site."""

from typing import Any

from gec_hub.formats.lines import StrPath
from gec_hub.leaderboard.create import init
from gec_hub.leaderboard.inbox import Rejection, submit_folder
from gec_hub.leaderboard.rules import check
from gec_hub.leaderboard.shared_task import Receipt, SharedTask
from gec_hub.leaderboard.standings import Board

__all__ = ["Board", "Receipt", "Rejection", "SharedTask", "build", "check", "init", "submit", "submit_folder"]


def submit(folder: StrPath, file: StrPath, *, data_dir: StrPath | None = None, **declared: Any) -> Receipt:
    """Submit one file. `declared` is as for `SharedTask.submit`, and must name the team."""
    return SharedTask(folder, data_dir).submit(file, **declared)


def build(folder: StrPath, out: StrPath, *, data_dir: StrPath | None = None) -> Board:
    """Score whatever is out of date, and write the site into `out`."""
    return SharedTask(folder, data_dir).build(out)
