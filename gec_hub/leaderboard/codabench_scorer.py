"""Codabench's scoring program: `python -m gec_hub.leaderboard.codabench_scorer INPUT OUTPUT`.

Codabench unpacks the reference data into INPUT/ref and the submission into INPUT/res, and reads
OUTPUT/scores.json. Participants see what this prints.
"""

import json
import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from gec_hub.core import GecError
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.folders import read_json
from gec_hub.leaderboard.config import Limits, TestSet
from gec_hub.leaderboard.judge import Judge
from gec_hub.leaderboard.records import FORMAT, Record
from gec_hub.leaderboard.upload import only_file, read_upload
from gec_hub.metrics import Gold
from gec_hub.metrics.counts import CountMetric
from gec_hub.metrics.levels import LevelMetric

REFERENCE_FILE = "reference.json"
_WORKERS_FILE = "metadata"
"""Codabench's worker puts its exit codes and times in this file, beside the submitted one."""


class _Reference(Record):
    format: int = FORMAT
    test_set: TestSet
    limits: Limits
    remarks: dict[str, str]
    gold: dict[str, Any]


def _to_json(value: object) -> object:
    """Tuples and mappings are written with their types, which JSON would lose."""
    if isinstance(value, Mapping):
        return {"type": "builtins:dict", "items": [_to_json(list(item)) for item in value.items()]}
    if isinstance(value, tuple):
        return {"type": f"{type(value).__module__}:{type(value).__name__}", "items": _to_json(list(value))}
    return list(map(_to_json, value)) if isinstance(value, list) else value


def _from_json(value: object) -> object:
    if isinstance(value, dict):
        module, _, name = value["type"].partition(":")
        kind = getattr(import_module(module), name)
        return getattr(kind, "_make", kind)(_from_json(value["items"]))
    return list(map(_from_json, value)) if isinstance(value, list) else value


def pack(judge: Judge) -> dict[str, object]:
    """The judge as JSON data, which needs no corpus to open."""
    local = ("name", "notes")  # These hold the organiser's paths.
    fields = {name: value for name, value in vars(judge.gold).items() if name not in local and name[0] != "_"}
    return _Reference(
        test_set=judge.test_set.model_copy(update={"public_references": False, "data_dir": None}),
        limits=judge.limits,
        remarks=dict(judge.scorer.remarks),
        gold={name: _to_json(value) for name, value in fields.items()},
    ).model_dump(mode="json")


def unpack(record: object) -> Judge:
    reference = _Reference.parse(record, REFERENCE_FILE)
    gold = Gold(reference.gold["sources"])
    vars(gold).update({name: _from_json(value) for name, value in reference.gold.items()})
    return Judge(gold, reference.test_set, reference.limits, reference.remarks)


def column_titles(judge: Judge) -> dict[str, str]:
    """By key: every metric, then the precision and recall of the first, if it counts."""
    titles = {name: metric.label for name, metric in judge.scorer.metrics.items()}
    name, main = next(iter(judge.scorer.metrics.items()))
    if isinstance(main, CountMetric | LevelMetric):
        titles |= {f"{name}_precision": "Precision", f"{name}_recall": "Recall"}
    return titles


def score(inputs: Path, output: Path) -> None:
    judge, received = unpack(read_json(inputs / "ref" / REFERENCE_FILE)), inputs / "res"
    names = {path.relative_to(received).as_posix() for path in received.rglob("*") if path.is_file()}
    upload = read_upload(received / only_file(names - {_WORKERS_FILE}, "the submission"), judge.limits)
    result, _ = judge.score(upload, upload.name, resamples=0)
    main = next(iter(result.scores))
    figures = {name: score.value for name, score in result.scores.items()}
    figures |= {f"{main}_{key}": value for key, value in result.main.details.items()}
    write_atomic(
        output / "scores.json", json.dumps({key: 100 * figures[key] for key in column_titles(judge)})
    )
    for line in (*result.notes, *(score.signature for score in result.scores.values())):
        print(line)


if __name__ == "__main__":
    try:
        score(*map(Path, sys.argv[1:]))
    except GecError as error:
        sys.exit(f"Rejected: {error}")
