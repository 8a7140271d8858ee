"""Start a task folder."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from gec_hub.core import InputError, Language
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.lines import StrPath
from gec_hub.leaderboard.config import CONFIG_FILE, Config, TestSet, format_config
from gec_hub.leaderboard.judge import load_judge
from gec_hub.leaderboard.shared_task import SharedTask
from gec_hub.metrics.scorer import default_metric

_GITIGNORE = """\
# The references are secret, and stored results give away per-sentence scores.
/gold/
/results/
/*.lock
"""


def _gold_copies(name: str, test_set: TestSet) -> tuple[TestSet, dict[str, bytes]]:
    """The test set with its files moved under `gold/NAME`, and those files."""
    files: dict[str, bytes] = {}

    def copy(path: str, stem: str) -> str:
        target = f"gold/{name}/{stem}{''.join(Path(path).suffixes[-1:])}"
        if not Path(path).is_file():
            raise InputError("the task folder keeps a copy of the gold; give it as an ordinary file", path)
        files[target] = Path(path).read_bytes()
        return target

    paths = {
        "gold": test_set.gold and copy(test_set.gold, "gold"),
        "source": test_set.source and copy(test_set.source, "source"),
        "refs": tuple(copy(path, f"ref{number}") for number, path in enumerate(test_set.refs)),
    }
    return test_set.model_copy(update=paths), files


def create(folder: StrPath, config: Config) -> SharedTask:
    """Write a task folder. The gold files that `config` names are checked and copied into it."""
    root = Path(folder)
    if (root / CONFIG_FILE).exists():
        raise InputError(
            f"there is a task here already; edit its {CONFIG_FILE}, or choose another folder", root
        )
    test_sets: dict[str, TestSet] = {}
    files: dict[str, bytes] = {}
    for name, test_set in config.test_sets.items():
        load_judge(test_set, config.limits, Path())
        test_sets[name], copies = _gold_copies(name, test_set)
        files |= copies
    for name, data in files.items():
        if (root / name).exists() and (root / name).read_bytes() != data:
            raise InputError("the gold would replace this; move it, or choose another folder", root / name)
    for name, data in files.items():
        write_atomic(root / name, data)
    if not (root / ".gitignore").exists():
        write_atomic(root / ".gitignore", _GITIGNORE)
    write_atomic(root / CONFIG_FILE, format_config(config.model_copy(update={"test_sets": test_sets})))
    task = SharedTask(root)
    task.write_kits()
    return task


def init(
    folder: StrPath,
    *,
    task: str | None = None,
    data_dir: StrPath | None = None,
    gold: StrPath | None = None,
    source: StrPath | None = None,
    refs: Sequence[StrPath] = (),
    metrics: Sequence[str] | Mapping[str, Mapping[str, Any]] = (),
    language: Language | None = None,
    public_references: bool = False,
    title: str | None = None,
    tracks: Sequence[str] = (),
    deadline: datetime | str | None = None,
    quota: int | None = None,
    daily_quota: int | None = None,
) -> SharedTask:
    """Start a task with one test set: a named task, a gold file, or a source with references."""
    test_set = {
        "task": task,
        "data_dir": data_dir and str(Path(data_dir).resolve()),
        "gold": gold and str(gold),
        "source": source and str(source),
        "refs": [str(path) for path in refs],
        "metrics": metrics if metrics or task else [default_metric(gold)],
        "language": language,
        "public_references": public_references,
    }
    settings = {
        "title": title or Path(folder).resolve().name,
        "deadline": deadline,
        "quota": {"total": quota, "per_day": daily_quota},
        "test_sets": {"test": TestSet.parse(test_set)},
        "tracks": {name: {"test_set": "test"} for name in tracks or ["main"]},
    }
    return create(folder, Config.parse(settings))
