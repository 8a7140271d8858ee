"""Codabench's scoring program: `python -m gec_hub.leaderboard.codabench_scorer INPUT OUTPUT`.

Codabench unpacks the reference data into INPUT/ref and the submission into INPUT/res, and reads
OUTPUT/scores.json. Participants see what this prints.
"""

import json
import sys
from pathlib import Path
from typing import Any

from gec_hub.core import GecError
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.cged import Diagnosis
from gec_hub.formats.folders import read_json
from gec_hub.formats.m2 import Annotation, Block
from gec_hub.leaderboard.config import Limits, TestSet
from gec_hub.leaderboard.judge import Judge
from gec_hub.leaderboard.records import FORMAT, Record
from gec_hub.leaderboard.upload import only_file, read_upload
from gec_hub.metrics import Gold

REFERENCE_FILE = "reference.json"
_PLAIN_FIELDS = ("sources", "given_text", "categories", "ids", "year", "tokenizer", "labels", "flags")


class _Reference(Record):
    format: int = FORMAT
    test_set: TestSet
    limits: Limits
    remarks: dict[str, Any]
    gold: dict[str, Any]
    blocks: list[Any] | None
    diagnoses: list[Any] | None


def pack(judge: Judge) -> dict[str, Any]:
    """The judge as JSON data, which needs no corpus reader to open."""
    gold, private = judge.gold, {"public_references": False, "data_dir": None}
    return _Reference(
        test_set=judge.test_set.model_copy(update=private),
        limits=judge.limits,
        remarks=dict(judge.scorer.remarks),
        gold={name: value for name, value in vars(gold).items() if name in _PLAIN_FIELDS},
        blocks=gold.given_blocks,
        diagnoses=gold.diagnoses,
    ).model_dump(mode="json")


def unpack(record: Any) -> Judge:
    reference = _Reference.parse(record, REFERENCE_FILE)
    gold = Gold(reference.gold["sources"])
    vars(gold).update(reference.gold)
    gold.given_blocks = reference.blocks and [
        Block(tuple(sources), tuple(Annotation(*line) for line in lines), first, tuple(targets))
        for sources, lines, first, targets in reference.blocks
    ]
    gold.diagnoses = reference.diagnoses and [
        [Diagnosis(*error[:3]) for error in errors] for errors in reference.diagnoses
    ]
    return Judge(gold, reference.test_set, reference.limits, reference.remarks)


def score(inputs: Path, output: Path) -> None:
    judge, received = unpack(read_json(inputs / "ref" / REFERENCE_FILE)), inputs / "res"
    names = (path.relative_to(received).as_posix() for path in received.rglob("*") if path.is_file())
    upload = read_upload(received / only_file(names, "the submission"), judge.limits)
    result, _ = judge.score(upload, upload.name, resamples=0)
    main = next(iter(result.scores))
    figures = {name: score.value for name, score in result.scores.items()}
    figures |= {
        f"{main}_{key}": value for key, value in result.main.details.items() if key in ("precision", "recall")
    }
    write_atomic(output / "scores.json", json.dumps({key: 100 * value for key, value in figures.items()}))
    for line in (*result.notes, *(score.signature for score in result.scores.values())):
        print(line)


if __name__ == "__main__":
    try:
        score(*map(Path, sys.argv[1:]))
    except GecError as error:
        sys.exit(f"Rejected: {error}")
