"""Export a track as a Codabench competition bundle, in version 2 of its format."""

import io
import json
import sys
import zipfile
from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import yaml

from gec_hub.core import InputError
from gec_hub.core.extras import EXTRAS
from gec_hub.formats.lines import StrPath
from gec_hub.formats.outputs import write_output
from gec_hub.formats.score_tables import markdown_text
from gec_hub.leaderboard import codabench_scorer, times
from gec_hub.leaderboard.instructions import file_format, rule_list
from gec_hub.leaderboard.judge import INPUT_FILE, Judge
from gec_hub.leaderboard.privacy import check_unpublished, keep_out_of_git
from gec_hub.leaderboard.rules import SOURCE_FILE
from gec_hub.leaderboard.shared_task import SharedTask

_REQUIREMENTS = (
    "charset-normalizer",
    "filelock",
    "numba",
    "numpy",
    "pycld2",
    "pydantic",
    "pyyaml",
    "rapidfuzz",
    "regex",
)
_SPACY_MODEL = "en_core_web_sm"
_BASE_IMAGE = f"python:{sys.version_info.major}.{sys.version_info.minor}-slim"
_UNLIMITED = 10_000
"""Left out, Codabench would allow 5 submissions a day and 100 in all."""
_SECONDS = 1200
"""For one run, with its installation. Codabench's default is 600."""
_LONGEST_TITLE, _LONGEST_BOARD_TITLE, _LONGEST_COLUMN_TITLE = 256, 64, 36
"""The sizes of these fields in Codabench's database. A longer text fails the upload."""
_MARK = b"gec_hub Codabench bundle"


def _pinned(name: str) -> str:
    """A local version, such as torch's `+cpu`, is not on PyPI."""
    try:
        return f"{name}=={version(name).partition('+')[0]}"
    except PackageNotFoundError:
        return name


def _install_script(judge: Judge) -> str:
    language, errant = judge.gold.language, judge.scorer.metrics.get("errant")
    needs = {
        "ja": language == "ja",
        "zh": language == "zh",
        "errant": errant is not None and errant.options.get("types") != "neutral",
    }
    names = [*_REQUIREMENTS, *(name for extra, needed in needs.items() if needed for name in EXTRAS[extra])]
    lines = ["set -e", "python3 -m pip install -q " + " ".join(map(_pinned, names))]
    if needs["errant"]:
        model = _pinned(_SPACY_MODEL).replace("==", "-")
        lines.append(f"python3 -m spacy download {'--direct ' * (model != _SPACY_MODEL)}{model}")
    return "\n".join(lines) + "\n"


def _scoring_program(judge: Judge, installs: bool) -> dict[str, str | bytes]:
    """This package's code, so that Codabench runs the very code that ran here."""
    root = Path(__file__).parents[1]
    files: dict[str, str | bytes] = {
        path.relative_to(root.parent).as_posix(): path.read_bytes() for path in sorted(root.rglob("*.py"))
    }
    steps = ["set -e", *["sh install.sh"] * installs, f'python3 -m {codabench_scorer.__name__} "$@"']
    return files | {
        "install.sh": _install_script(judge),
        "score.sh": "\n".join(steps) + "\n",
        "metadata.yaml": yaml.safe_dump({"command": "sh score.sh /app/input /app/output"}),
    }


def _pages(task: SharedTask, name: str) -> dict[str, str]:
    config, track, judge = task.config, task.config.tracks[name], task.judge(name)
    overview = [
        f"# {markdown_text(config.title)}",
        config.description,
        track.description,
        judge.test_set.data,
        f"Run your system on `{INPUT_FILE if judge.inputs else SOURCE_FILE}` of the starting kit.",
        f"Submit a zip holding one text file with {file_format(judge.rules().kinds[0])}.",
        "Check it first with gec_hub: `gec-hub leaderboard check KIT submission.zip`.",
        "Scores are percentages, with these signatures:",
        *(f"`{signature}`" for signature in judge.signatures),
    ]
    terms = [
        "Declare all the data that your system was trained on. Your scores and declarations are public.",
        *map(markdown_text, rule_list(config, track)),
        config.rules,
    ]
    pages = {"overview.md": overview, "terms.md": terms}
    return {file: "\n\n".join(filter(None, paragraphs)) + "\n" for file, paragraphs in pages.items()}


def _within(length: int, text: str) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _columns(judge: Judge) -> list[dict[str, object]]:
    rising = {name for name, metric in judge.scorer.metrics.items() if not metric.higher_is_better}
    return [
        {
            "title": _within(_LONGEST_COLUMN_TITLE, title),
            "key": key,
            "index": index,
            "sorting": "asc" if key in rising else "desc",
            "precision": 2,
        }
        for index, (key, title) in enumerate(codabench_scorer.column_titles(judge).items())
    ]


def _question(key: str, title: str) -> dict[str, str]:
    shown = {"is_required": "true", "is_on_leaderboard": "true"}
    return {"key": key, "type": "text", "title": title, "selection": "", **shown}


def _competition(task: SharedTask, name: str, image: str, approve_by_hand: bool) -> dict[str, object]:
    config, title = task.config, _within(_LONGEST_TITLE, task.config.tracks[name].title or name)
    if config.is_closed:
        raise InputError("the deadline has passed, so nobody could submit; move or remove it in task.yaml")
    phase = {
        "index": 0,
        "name": title,
        "description": f"Submissions to {title}",
        "start": f"{times.now():%Y-%m-%d} 00:00:00",
        **({"end": f"{config.deadline:%Y-%m-%d %H:%M:%S}"} if config.deadline else {}),
        "max_submissions": config.quota.total or _UNLIMITED,
        "max_submissions_per_day": config.quota.per_day or config.quota.total or _UNLIMITED,
        "execution_time_limit": _SECONDS,
        "accepts_only_result_submissions": True,
        "starting_kit": "starting_kit",
        "tasks": [0],
    }
    folders = {"scoring_program": "scoring_program", "reference_data": "reference_data"}
    board = {
        "title": _within(_LONGEST_BOARD_TITLE, title),
        "key": "main",
        "submission_rule": "Force_Last",
        "columns": _columns(task.judge(name)),
    }
    return {
        "version": 2,
        "title": _within(
            _LONGEST_TITLE, config.title if len(config.tracks) == 1 else f"{config.title}: {title}"
        ),
        "description": config.description or config.title,
        "image": "logo.png",
        "terms": "terms.md",
        "docker_image": image,
        "registration_auto_approve": not approve_by_hand,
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
    task: SharedTask,
    out: StrPath,
    *,
    track: str | None = None,
    docker_image: str | None = None,
    approve_by_hand: bool = False,
) -> None:
    """Without `docker_image`, each run starts from plain Python and installs what it needs."""
    name = task.config.choose_track(track)
    if Path(out).exists() and not _is_ours(Path(out)):
        raise InputError("this is not a bundle that gec-hub wrote; move it, or choose another name", out)
    if str(out) != "-":
        check_unpublished(Path(out))
    judge = task.judge(name)
    if models := [name for name, metric in judge.scorer.metrics.items() if metric.needs_model]:
        raise InputError(f"{models[0]} runs a model, which a bundle cannot hold; export a track without it")
    competition = _competition(task, name, docker_image or _BASE_IMAGE, approve_by_hand)
    folders: dict[str, Mapping[str, str | bytes]] = {
        "": {
            "competition.yaml": yaml.safe_dump(competition, sort_keys=False, allow_unicode=True),
            "logo.png": Path(__file__).with_name("codabench_logo.png").read_bytes(),
            "Dockerfile": f"FROM {_BASE_IMAGE}\nCOPY scoring_program/install.sh .\nRUN sh install.sh\n",
            **_pages(task, name),
        },
        "scoring_program/": _scoring_program(judge, installs=docker_image is None),
        "reference_data/": {codabench_scorer.REFERENCE_FILE: json.dumps(codabench_scorer.pack(judge))},
        "starting_kit/": judge.kit(),
    }
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _MARK
        for folder, files in folders.items():
            for file, content in files.items():
                archive.writestr(folder + file, content)
    write_output(out, bundle.getvalue())
    if str(out) != "-":
        keep_out_of_git(task.folder, [Path(out)])
