"""The bundled sample, as a shared task with a track for each language."""

import logging
from collections.abc import Callable
from pathlib import Path

from gec_hub.core import InputError, MissingExtraError, Result
from gec_hub.core.extras import naming_extras
from gec_hub.formats.lines import StrPath
from gec_hub.leaderboard.config import CONFIG_FILE, Config, read_config
from gec_hub.leaderboard.create import create
from gec_hub.leaderboard.shared_task import SharedTask
from gec_hub.sample import FOLDER, TRACKS

logger = logging.getLogger(__name__)


def _config() -> Config:
    test_sets = {
        name: {"gold": str(FOLDER / name / "gold.m2"), "metrics": metrics, "public_references": True}
        for name, (_, metrics) in TRACKS.items()
    }
    return Config.parse(
        {
            "title": "gec_hub sample task",
            "description": "Three languages and four illustrative systems. The gold is model-labelled.",
            "submit_to": "This task is on your own disk: `gec-hub leaderboard submit` adds a file to it.",
            "test_sets": test_sets,
            "tracks": {name: {"title": title, "test_set": name} for name, (title, _) in TRACKS.items()},
        }
    )


def _submit(task: SharedTask, track: str) -> list[Result]:
    """A plain install has no segmenter, which an unsegmented output needs."""
    results = []
    for file in sorted((FOLDER / track / "systems").glob("*.txt")):
        try:
            with naming_extras():
                results.append(task.submit(file, team=file.stem, track=track).result)
        except MissingExtraError as error:
            logger.warning("Leaving out the %s system %s: %s", TRACKS[track][0], file.stem, error)
    return results


def build_sample(folder: StrPath, report: Callable[[str, list[Result]], None] | None = None) -> Path:
    """Write `folder/task` and `folder/site`, or bring them up to date, and return the site's first page.

    `report` is given each track's results as soon as they are there.
    """
    root, site, config = Path(folder, "task"), Path(folder, "site"), _config()
    if not (root / CONFIG_FILE).exists():
        create(root, config)
    elif read_config(root).title != config.title:
        raise InputError("this is not the sample task; choose another folder", root)
    task = SharedTask(root)
    for track in TRACKS:
        results = _submit(task, track)
        if report:
            report(track, results)
    task.build(site)
    return site / "index.html"
