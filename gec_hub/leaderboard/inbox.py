"""Submit a whole folder, as collected from mail or pull requests.

    INBOX/SYSTEM.txt              a team with one system, both named after the file
    INBOX/TEAM/SYSTEM.txt         or .zip or .gz
    INBOX/TEAM/TRACK/SYSTEM.txt   the same, for one of several tracks
    SYSTEM.yaml, beside a file    optional declarations: system, track, training_data

Submitting the folder again adds only what has changed.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from pydantic import field_validator

from gec_hub.core import InputError, LimitError
from gec_hub.formats.lines import StrPath
from gec_hub.formats.yaml_files import TextLoader, read_yaml
from gec_hub.leaderboard.names import Name, folded, split_names
from gec_hub.leaderboard.records import Record
from gec_hub.leaderboard.shared_task import Receipt, SharedTask
from gec_hub.leaderboard.store import digest
from gec_hub.leaderboard.times import time_received
from gec_hub.leaderboard.upload import is_litter, system_name

MAX_DECLARATION_BYTES = 10_000
_YAML = (".yaml", ".yml")


class Rejection(NamedTuple):
    """A file of an inbox that was not accepted."""

    file: str
    reason: str


class _Declaration(Record):
    system: Name | None = None
    track: str | None = None
    training_data: tuple[Name, ...] = ()

    @field_validator("training_data", mode="before")
    @classmethod
    def _one_or_several(cls, names: object) -> object:
        return split_names(names) if isinstance(names, str) else names


def _plain_file(path: Path) -> Path:
    """A link in a pull request could point at the references."""
    if path.is_symlink() or not path.is_file():
        raise InputError("this is a link or a folder; put each system's output at TEAM/SYSTEM.txt", path.name)
    return path


def _declaration(file: Path) -> _Declaration:
    for path in (file.with_name(system_name(file.name) + suffix) for suffix in _YAML):
        if path.exists():
            if _plain_file(path).stat().st_size > MAX_DECLARATION_BYTES:
                raise LimitError(f"over the limit of {MAX_DECLARATION_BYTES:,} bytes; shorten it", path)
            # As text, `system: 1.10` and `track: no` stay as typed.
            return _Declaration.parse(read_yaml(path, TextLoader) or {}, path)
    return _Declaration()


def _inside(path: Path) -> list[Path]:
    """What a folder holds. Anything else stands for itself."""
    return sorted(path.iterdir()) if path.is_dir() and not path.is_symlink() else [path]


def _files(inbox: Path, tracks: Collection[str]) -> Iterator[Path]:
    for team in sorted(inbox.iterdir()):
        for path in _inside(team):
            yield from _inside(path) if path.name in tracks else [path]


def _is_output(path: Path) -> bool:
    return path.suffix not in _YAML and path.stem.lower() != "readme" and not is_litter(path.as_posix())


def submit_folder(
    task: SharedTask,
    inbox: StrPath,
    *,
    team: str | None = None,
    track: str | None = None,
    training_data: Sequence[str] = (),
    received: date | str | None = None,
) -> Iterator[Receipt | Rejection]:
    """Submit what is new in a folder, and yield the outcome for each of its files.

    Args:
        task: the task to submit to.
        inbox: the folder of outputs.
        team: for the files that are not in a team's folder.
        track: for the files that name none.
        training_data: for the files that declare none.
        received: when the files came, if not just now.
    """
    root = Path(inbox)
    files = [file for file in _files(root, task.config.tracks) if _is_output(file.relative_to(root))]
    # A fault in the options or the task folder stops the run here, and is not blamed on a participant's file.
    time_received(received)
    task.store.submissions()
    for name in [task.config.choose_track(track)] if track else task.config.tracks:
        task.judge(name)
    seen: dict[tuple[str, str, str], str] = {}
    for file in files:
        name = file.relative_to(root).as_posix()
        try:
            declared = _declaration(_plain_file(file))
            system = declared.system or system_name(file.name)
            folders = file.relative_to(root).parts[:-1]
            owner = folders[0] if folders else team or system
            chosen = task.config.choose_track(declared.track or (folders[1] if folders[1:] else track))
            first = seen.setdefault((chosen, folded(owner), folded(system)), name)
            if first != name:
                raise InputError(f"{first} is the same system in the same track; rename or remove one")
            data = declared.training_data or training_data
            origin = digest(json.dumps([str(file.resolve()), chosen, owner, system, list(data)]).encode())[
                :16
            ]
            yield task.submit(
                file,
                team=owner,
                system=system,
                track=chosen,
                training_data=data,
                received=received,
                origin=origin,
            )
        except (InputError, PermissionError) as error:
            yield Rejection(name.encode(errors="replace").decode(), str(error))
