"""Run a shared task from one folder: check and score submissions, and build a static site."""

from collections.abc import Sequence
from datetime import date

from gec_hub.formats.lines import StrPath
from gec_hub.leaderboard.create import init
from gec_hub.leaderboard.inbox import Rejection, submit_folder
from gec_hub.leaderboard.rules import check
from gec_hub.leaderboard.shared_task import Receipt, SharedTask, Withdrawal
from gec_hub.leaderboard.standings import Board

__all__ = [
    "Board",
    "Receipt",
    "Rejection",
    "SharedTask",
    "Withdrawal",
    "build",
    "check",
    "init",
    "submit",
    "submit_folder",
    "withdraw",
]


def submit(
    folder: StrPath,
    file: StrPath,
    *,
    team: str,
    system: str | None = None,
    track: str | None = None,
    training_data: Sequence[str] = (),
    received: date | str | None = None,
    data_dir: StrPath | None = None,
) -> Receipt:
    """Check, score and store one file, which is then on the board. A rejection raises InputError.

    Args:
        folder: the task folder.
        file: the system's output, or a zip that holds it.
        team: whose it is.
        system: the system's name; by default the file's. It replaces the team's earlier file of that name.
        track: needed if the task has several.
        training_data: the corpora that the system was trained on.
        received: when the file came, if not just now.
        data_dir: where the corpus of a named task is.
    """
    return SharedTask(folder, data_dir).submit(
        file, team=team, system=system, track=track, training_data=training_data, received=received
    )


def withdraw(
    folder: StrPath, *, team: str, system: str | None = None, track: str | None = None
) -> Withdrawal:
    """Take a system's latest submission back. Its earlier one, if there is one, returns to the board.

    Args:
        folder: the task folder.
        team: whose submission it is.
        system: needed if the team has several.
        track: needed if the task has several.
    """
    return SharedTask(folder).withdraw(team=team, system=system, track=track)


def build(folder: StrPath, out: StrPath, *, data_dir: StrPath | None = None) -> Board:
    """Score whatever is out of date, and write the site.

    Args:
        folder: the task folder.
        out: the site's folder.
        data_dir: where the corpus of a named task is.
    """
    return SharedTask(folder, data_dir).build(out)
