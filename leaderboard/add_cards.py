"""Put the test Results in `model_cards/` on this board.

A Result joins the track that has its signature, if its system is not there yet. Cards hold no resamples,
so these rows have no paired tests until their outputs are submitted.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from gec_hub.core import Result
from gec_hub.formats.lines import read_lines
from gec_hub.leaderboard import SharedTask, times
from gec_hub.leaderboard.store import Submission, digest

BOARD = Path(__file__).parent
TEAM = "gec_hub"


def card_results() -> Iterator[tuple[Result, dict[str, object]]]:
    """Each test Result, with what a submission declares."""
    for path in sorted(BOARD.parent.glob("model_cards/*/results.jsonl")):
        training = json.loads(path.with_name("training.json").read_bytes())
        data = list(dict.fromkeys(part["name"] for part in training["data"]))
        for line in read_lines(path):
            result = Result.from_dict(json.loads(line))
            if result.metadata.get("role") == "test":
                file = {"filename": path.name, "sha256": digest(line.encode())}
                yield result, {"team": TEAM, "system": path.parent.name, "training_data": data, **file}


def main(data_dir: str | None, replace: list[str]) -> None:
    task = SharedTask(BOARD, data_dir)
    for track in task.config.tracks:
        judge = task.judge(track)
        for result, declared in card_results():
            submission = Submission.parse({**declared, "track": track, "received": times.now()})
            is_wanted = submission.system in replace or not task.history(track).standing(submission.entry)
            if is_wanted and judge.is_comparable(result):
                id = task.store.add(submission, None)
                task.store.save_result(id, result._replace(task=judge.test_set.task, metadata={}), None)
                print(f"added {submission.system} to {track}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", help="where the tracks' corpora are")
    parser.add_argument("--replace", nargs="+", default=[], metavar="NAME", help="models that were retrained")
    main(**vars(parser.parse_args()))
