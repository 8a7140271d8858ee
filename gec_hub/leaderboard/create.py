"""Start a task folder."""

import logging
import os
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

from gec_hub.core import InputError
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.lines import StrPath
from gec_hub.leaderboard.config import CONFIG_FILE, Config, TestSet, format_config
from gec_hub.leaderboard.judge import load_judge
from gec_hub.leaderboard.names import slug
from gec_hub.leaderboard.privacy import GITIGNORE, keep_out_of_git
from gec_hub.leaderboard.shared_task import SharedTask
from gec_hub.metrics.scorer import default_metric

logger = logging.getLogger(__name__)

DEFAULT_QUOTA = 10
"""Each score tells a team something about hidden references, so their number is limited unless asked."""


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
        gold = load_judge(test_set, config.limits, Path()).gold
        for note in gold.notes:
            logger.warning("%s", note)
        if not any(map(str.strip, gold.sources)):
            message = "this gold does not hold its sentences, which participants need; add --source FILE"
            raise InputError(message, test_set.gold)
        test_sets[name], copies = _gold_copies(name, test_set)
        files |= copies
    for name, data in files.items():
        if (root / name).exists() and (root / name).read_bytes() != data:
            raise InputError("the gold would replace this; move it, or choose another folder", root / name)
    originals = [Path(path) for one in config.test_sets.values() for path in one.secret_paths]
    keep_out_of_git(root, originals, GITIGNORE)
    for name, data in files.items():
        write_atomic(root / name, data)
    write_atomic(root / CONFIG_FILE, format_config(config.model_copy(update={"test_sets": test_sets})))
    task = SharedTask(root)
    task.write_kits()
    return task


def _listed(given: StrPath | Sequence[StrPath] | None) -> list[str]:
    return [str(given)] if isinstance(given, str | os.PathLike) else [str(one) for one in given or ()]


def _names(labels: Sequence[str]) -> list[str]:
    """For several test sets: the names of their tasks or files, or else of the files' folders."""
    if len(labels) == 1:
        return ["test"]
    paths = list(map(Path, labels))
    for words in ([path.name.partition(".")[0] for path in paths], [path.parent.name for path in paths]):
        names = [slug(word)[:40] for word in words]
        if all(names) and len(set(names)) == len(names):
            return names
    return [f"set{number}" for number in range(1, len(labels) + 1)]


def _test_sets(
    tasks: list[str], golds: list[str], sources: list[str], refs: list[str], languages: list[str]
) -> dict[str, dict[str, object]]:
    """One for each named task; or for each gold file; or for each source."""
    labels = tasks or golds or sources or [""]
    if refs and len(labels) > 1:
        raise InputError(f"--ref is for one test set; start with one, and add the others to {CONFIG_FILE}")
    columns = {"task": tasks, "gold": golds, "source": sources}
    columns["language"] = languages * len(labels) if len(languages) == 1 else languages
    for field, values in columns.items():
        if values and len(values) != len(labels):
            raise InputError(f"there are {len(labels)} test sets; give a {field} for each, or for none")
    return {
        name: {"refs": refs} | {field: values[number] for field, values in columns.items() if values}
        for number, name in enumerate(_names(labels))
    }


def _rankings(tracks: Sequence[str], test_sets: Sequence[str]) -> dict[str, object]:
    """With several test sets, a track is one track for each of them, and an overall ranking."""
    if len(test_sets) == 1:
        return {"tracks": {name: {"test_set": test_sets[0]} for name in tracks or ["main"]}}
    groups = {track: {f"{track}-{name}": name for name in test_sets} for track in tracks}
    groups = groups or {"overall": {name: name for name in test_sets}}
    return {
        "tracks": {track: {"test_set": name} for group in groups.values() for track, name in group.items()},
        "overall": {
            name: {"title": name.capitalize(), "tracks": list(group)} for name, group in groups.items()
        },
    }


def init(
    folder: StrPath,
    *,
    task: str | Sequence[str] | None = None,
    data_dir: StrPath | None = None,
    gold: StrPath | Sequence[StrPath] | None = None,
    source: StrPath | Sequence[StrPath] | None = None,
    refs: Sequence[StrPath] = (),
    metrics: Sequence[str] | Mapping[str, Mapping[str, object]] = (),
    language: str | Sequence[str] | None = None,
    public_sources: bool = False,
    public_references: bool = False,
    title: str | None = None,
    description: str | None = None,
    submit_to: str | None = None,
    tracks: Sequence[str] = (),
    deadline: date | str | None = None,
    quota: int | None = None,
    daily_quota: int | None = None,
) -> SharedTask:
    """Start a task from named tasks, gold files, a source with references, or sources alone.

    Several tasks, gold files or sources become a track each, and an overall ranking.

    Args:
        folder: where to write the task.
        task: a named task, or several.
        data_dir: where their corpora are.
        gold: an M2, label or truth file, or several.
        source: a file of sources, or one for each test set.
        refs: a file of references for each annotator.
        metrics: names, or `{name: options}`. The first ranks.
        language: the code of the gold's language, or of each. By default the text tells it.
        public_sources: offer the sources and the kit on the site.
        public_references: also show the references and each system's edits.
        title: the site's title; by default the folder's name.
        description: what the task is, in Markdown.
        submit_to: where teams send their files, in Markdown.
        tracks: the tracks' names.
        deadline: a time, or a date that is included.
        quota: files for each team and track. With hidden references and no `daily_quota`, the default is 10.
        daily_quota: files for each team, track and day.
    """
    shared = {
        "data_dir": data_dir and str(Path(data_dir).resolve()),
        "metrics": metrics if metrics or task else [default_metric(gold)],
        "public_sources": public_sources,
        "public_references": public_references,
    }
    test_sets = _test_sets(*map(_listed, (task, gold, source, refs, language)))
    if quota is None and daily_quota is None and not public_references and (task or gold or refs):
        quota = DEFAULT_QUOTA
    settings = {
        "title": title or Path(folder).resolve().name,
        "description": description,
        "submit_to": submit_to,
        "deadline": deadline,
        "quota": {"total": quota, "per_day": daily_quota},
        "test_sets": {name: TestSet.parse(own | shared) for name, own in test_sets.items()},
        **_rankings(tracks, list(test_sets)),
    }
    return create(folder, Config.parse(settings))
