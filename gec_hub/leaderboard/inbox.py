"""Submit a whole folder, as collected from mail or pull requests.

    INBOX/SYSTEM.txt        a team with one system, both named after the file
    INBOX/TEAM/SYSTEM.txt   or .zip or .gz
    INBOX/TEAM/SYSTEM.yaml  optional declarations: system, track, training_data

Submitting the folder again adds only what has changed.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import field_validator

from gec_hub.core import InputError, LimitError
from gec_hub.formats.lines import StrPath
from gec_hub.formats.yaml_files import TextLoader, read_yaml
from gec_hub.leaderboard.records import Name, Record, folded
from gec_hub.leaderboard.shared_task import Receipt, SharedTask, system_name
from gec_hub.leaderboard.upload import is_litter

MAX_DECLARATION_BYTES = 10_000
_YAML = (".yaml", ".yml")


class Rejection(NamedTuple):
    file: str
    reason: str


class _Declaration(Record):
    system: Name | None = None
    track: str | None = None
    training_data: tuple[Name, ...] = ()

    @field_validator("training_data", mode="before")
    @classmethod
    def _one_or_several(cls, names: Any) -> Any:
        return split_names([names]) if isinstance(names, str) else names


def split_names(lists: Sequence[str]) -> list[str]:
    """The names in comma-separated lists."""
    return [name.strip() for text in lists for name in text.split(",") if name.strip()]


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


def _files(inbox: Path) -> Iterator[Path]:
    for path in sorted(inbox.iterdir()):
        for file in sorted(path.iterdir()) if path.is_dir() and not path.is_symlink() else [path]:
            is_note = file.suffix in _YAML or file.stem.lower() == "readme"
            if not is_note and not is_litter(file.relative_to(inbox).as_posix()):
                yield file


def submit_folder(
    task: SharedTask,
    inbox: StrPath,
    *,
    team: str | None = None,
    track: str | None = None,
    training_data: Sequence[str] = (),
    received: datetime | str | None = None,
) -> Iterator[Receipt | Rejection]:
    """The outcome for each file. The options stand in for what a file does not declare."""
    root = Path(inbox)
    files = list(_files(root))
    # A fault in the task folder stops the run here, and is not blamed on a participant's file.
    task.store.submissions()
    for name in [task.config.choose_track(track)] if track else task.config.tracks:
        task.judge(name)
    seen: dict[tuple[str, str, str], str] = {}
    for file in files:
        name = file.relative_to(root).as_posix()
        try:
            declared = _declaration(_plain_file(file))
            system = declared.system or system_name(file.name)
            owner = (team or system) if file.parent == root else file.parent.name
            chosen = task.config.choose_track(declared.track or track)
            first = seen.setdefault((chosen, folded(owner), folded(system)), name)
            if first != name:
                raise InputError(f"{first} is the same system in the same track; rename or remove one")
            data = declared.training_data or training_data
            yield task.submit(
                file, team=owner, system=system, track=chosen, training_data=data, received=received
            )
        except (InputError, PermissionError) as error:
            yield Rejection(name.encode(errors="replace").decode(), str(error))
