"""Export a track as a Codabench competition bundle, in version 2 of its format."""

import io
import json
import sys
import zipfile
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

import gec_hub
from gec_hub.core import InputError
from gec_hub.formats.atomic import atomic_file
from gec_hub.formats.lines import StrPath
from gec_hub.leaderboard import codabench_scorer
from gec_hub.leaderboard.exports import markdown_text
from gec_hub.leaderboard.judge import Judge
from gec_hub.leaderboard.shared_task import SharedTask

_PACKAGES = ("core", "formats", "text", "metrics", "leaderboard")
_REQUIREMENTS = ("filelock", "numba", "numpy", "pydantic", "pyyaml", "rapidfuzz")
_SEGMENTERS = {"zh": ("jieba",), "ja": ("fugashi", "unidic-lite")}
_BASE_IMAGE = f"python:{sys.version_info.major}.{sys.version_info.minor}-slim"
_UNLIMITED = 10_000
"""Left out, Codabench would allow 5 submissions a day and 100 in all."""
_MARK = b"gec_hub Codabench bundle"
_FORMATS = {
    "text": "one corrected sentence for each line of `source.txt`, in order",
    "labels": "a token, a tab and `c` or `i` (incorrect) a line, and a blank line between sentences",
    "flags": "`1` (has an error) or `0` for each line of `source.txt`, in order",
    "cged": "`ID, start, end, type` for each error, or `ID, correct`",
}


def _install_script(judge: Judge) -> str:
    errant = "errant" in judge.test_set.metrics and judge.gold.language == "en"
    names = _REQUIREMENTS + _SEGMENTERS.get(judge.gold.language, ()) + ("errant", "spacy") * errant
    lines = ["set -e", "python3 -m pip install -q " + " ".join(f"{name}=={version(name)}" for name in names)]
    if errant:
        lines.append(f"python3 -m spacy download --direct en_core_web_sm-{version('en_core_web_sm')}")
    return "\n".join(lines) + "\n"


def _scoring_program(judge: Judge, installs: bool) -> dict[str, str | bytes]:
    """The part of this package that scores, so that Codabench runs the very code that ran here."""
    root = Path(gec_hub.__file__).parent
    paths = [root / "__init__.py", *(path for name in _PACKAGES for path in (root / name).rglob("*.py"))]
    files: dict[str, str | bytes] = {
        path.relative_to(root.parent).as_posix(): path.read_bytes() for path in paths
    }
    score = f"python3 -m {codabench_scorer.__name__} /app/input /app/output"
    command = f'sh -c "sh install.sh && {score}"' if installs else score
    return files | {
        "install.sh": _install_script(judge),
        "metadata.yaml": yaml.safe_dump({"command": command}),
    }


def _pages(task: SharedTask, name: str) -> dict[str, str]:
    config, track, judge = task.config, task.config.tracks[name], task.judge(name)
    about = [markdown_text(text) for text in (config.description, track.description) if text]
    overview = [
        f"# {markdown_text(config.title)}",
        *about,
        "The sources are in the starting kit.",
        f"Submit a zip holding one UTF-8 file with {_FORMATS[judge.rules().kinds[0]]}.",
        "Check it first with gec_hub: `gec-hub leaderboard check KIT submission.zip`.",
        "Scores are percentages, with these signatures:",
        *(f"`{signature}`" for signature in judge.signatures),
    ]
    terms = ["Declare all the data that your system was trained on. Your scores and declarations are public."]
    if track.training_data is not None:
        terms.append(f"Allowed training data: {markdown_text(', '.join(track.training_data) or 'none')}.")
    return {"overview.md": "\n\n".join(overview) + "\n", "terms.md": "\n\n".join(terms) + "\n"}


def _logo() -> bytes:
    """Codabench requires one."""
    from matplotlib.figure import Figure

    figure, image = Figure(figsize=(2, 2), facecolor="#2456c9"), io.BytesIO()
    figure.text(0.5, 0.48, "GEC", color="white", size=44, weight="bold", ha="center", va="center")
    figure.savefig(image, format="png")
    return image.getvalue()


def _columns(judge: Judge) -> list[dict[str, Any]]:
    titles = {name: metric.label for name, metric in judge.scorer.metrics.items()}
    main = next(iter(titles))
    if main != "gleu":
        titles |= {f"{main}_precision": "Precision", f"{main}_recall": "Recall"}
    return [
        {"title": title, "key": key, "index": index, "sorting": "desc", "precision": 2}
        for index, (key, title) in enumerate(titles.items())
    ]


def _question(key: str, title: str) -> dict[str, str]:
    shown = {"is_required": "true", "is_on_leaderboard": "true"}
    return {"key": key, "type": "text", "title": title, "selection": "", **shown}


def _competition(task: SharedTask, name: str, image: str) -> dict[str, Any]:
    config, title, now = task.config, task.config.tracks[name].title or name, datetime.now(UTC)
    if config.deadline and config.deadline <= now:
        raise InputError("the deadline has passed, so nobody could submit; move or remove it in task.yaml")
    phase = {
        "index": 0,
        "name": title,
        "description": f"Submissions to {title}",
        "start": f"{now:%Y-%m-%d} 00:00:00",
        **({"end": f"{config.deadline:%Y-%m-%d %H:%M:%S}"} if config.deadline else {}),
        "max_submissions": config.quota.total or _UNLIMITED,
        "max_submissions_per_day": config.quota.per_day or config.quota.total or _UNLIMITED,
        "accepts_only_result_submissions": True,
        "starting_kit": "starting_kit",
        "tasks": [0],
    }
    folders = {"scoring_program": "scoring_program", "reference_data": "reference_data"}
    board = {
        "title": title,
        "key": "main",
        "submission_rule": "Force_Last",
        "columns": _columns(task.judge(name)),
    }
    return {
        "version": 2,
        "title": config.title if len(config.tracks) == 1 else f"{config.title}: {title}",
        "description": config.description or config.title,
        "image": "logo.png",
        "terms": "terms.md",
        "docker_image": image,
        "make_programs_available": False,
        "make_input_data_available": False,
        "pages": [{"title": "Overview", "file": "overview.md"}],
        "fact_sheet": {
            "system": _question("system", "System"),
            "training_data": _question("training_data", "Training data"),
        },
        "tasks": [{"index": 0, "name": title, "description": f"Score against {title}", **folders}],
        "phases": [phase],
        "leaderboards": [board],
    }


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _MARK
    except (zipfile.BadZipFile, IsADirectoryError):
        return False


def export_bundle(
    task: SharedTask, out: StrPath, *, track: str | None = None, docker_image: str | None = None
) -> None:
    """Without `docker_image`, each run starts from plain Python and installs what it needs."""
    name = task.config.choose_track(track)
    if Path(out).exists() and not _is_ours(Path(out)):
        raise InputError("this is not a bundle that gec-hub wrote; move it, or choose another name", out)
    judge, competition = task.judge(name), _competition(task, name, docker_image or _BASE_IMAGE)
    folders: dict[str, Mapping[str, str | bytes]] = {
        "": {
            "competition.yaml": yaml.safe_dump(competition, sort_keys=False, allow_unicode=True),
            "logo.png": _logo(),
            "Dockerfile": f"FROM {_BASE_IMAGE}\nCOPY scoring_program/install.sh .\nRUN sh install.sh\n",
            **_pages(task, name),
        },
        "scoring_program/": _scoring_program(judge, installs=docker_image is None),
        "reference_data/": {codabench_scorer.REFERENCE_FILE: json.dumps(codabench_scorer.pack(judge))},
        "starting_kit/": judge.kit(),
    }
    with atomic_file(out) as partial, zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _MARK
        for folder, files in folders.items():
            for file, content in files.items():
                archive.writestr(folder + file, content)
