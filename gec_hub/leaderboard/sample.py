"""The bundled sample, as a shared task with a track for each language."""

from pathlib import Path

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath
from gec_hub.leaderboard.config import CONFIG_FILE, Config, read_config
from gec_hub.leaderboard.create import create
from gec_hub.leaderboard.shared_task import SharedTask
from gec_hub.sample import FOLDER, TRACKS


def _config() -> Config:
    test_sets = {
        name: {"gold": str(FOLDER / name / "gold.m2"), "metrics": metrics, "public_references": True}
        for name, (_, metrics) in TRACKS.items()
    }
    return Config.parse(
        {
            "title": "gec_hub sample task",
            "description": "Three languages and four illustrative systems. The gold is model-labelled.",
            "test_sets": test_sets,
            "tracks": {name: {"title": title, "test_set": name} for name, (title, _) in TRACKS.items()},
        }
    )


def build_sample(folder: StrPath) -> Path:
    """Write `folder/task` and `folder/site`, or bring them up to date, and return the site's first page."""
    root, site, config = Path(folder, "task"), Path(folder, "site"), _config()
    if not (root / CONFIG_FILE).exists():
        create(root, config)
    elif read_config(root).title != config.title:
        raise InputError("this is not the sample task; choose another folder", root)
    task = SharedTask(root)
    for track in TRACKS:
        for file in sorted((FOLDER / track / "systems").glob("*.txt")):
            task.submit(file, team=file.stem, track=track)
    task.build(site)
    return site / "index.html"
