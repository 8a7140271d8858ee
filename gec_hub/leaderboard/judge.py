"""Scoring submissions against one test set."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gec_hub.core import Result
from gec_hub.formats.lines import StrPath
from gec_hub.leaderboard.config import Limits, TestSet, Track
from gec_hub.leaderboard.rules import (
    RULES_FILE,
    SOURCE_FILE,
    Rules,
    addressing_participants,
    for_participants,
)
from gec_hub.leaderboard.sentences import Viewer
from gec_hub.leaderboard.standings import comparable
from gec_hub.leaderboard.store import digest
from gec_hub.leaderboard.upload import Upload
from gec_hub.metrics import METRICS, Gold, Scorer, load_gold

RESAMPLES = 1000


class Judge:
    """`test_set.metrics` must be complete, as `load_judge` makes them."""

    def __init__(
        self, gold: Gold, test_set: TestSet, limits: Limits, remarks: Mapping[str, Any] | None = None
    ):
        self.gold, self.test_set, self.limits = gold, test_set, limits
        metrics = dict(test_set.metrics)
        for name, budget in {"m2": limits.m2_lattice, "errant": limits.errant_steps}.items():
            if name in metrics:
                metrics[name] = metrics[name] | {"total_budget": budget}
        self.inputs: list[str] = []
        """What systems are given, where that is not the sources: unsegmented text, or units with ids."""
        self.scorer = Scorer(gold, metrics, remarks=remarks)
        self.signatures = tuple(self.scorer.signatures.values())
        self._kinds = tuple(dict.fromkeys(METRICS[name].hypothesis_kind for name in metrics))
        shows_sentences = test_set.public_references and any(gold.sources)
        self.viewer = Viewer(gold, self._kinds[0], test_set.language) if shows_sentences else None

    def rules(self, track: Track | None = None) -> Rules:
        allowed = track.training_data if track else None
        return Rules.parse(
            {"kinds": self._kinds, "limits": self.limits, "training_data": allowed, "ids": self.gold.ids}
        )

    def kit(self, track: Track | None = None) -> dict[str, str]:
        """The files that a participant needs."""
        lines = {SOURCE_FILE: self.gold.sources, "input.txt": self.inputs}
        texts = {name: "\n".join(own) + "\n" for name, own in lines.items() if own}
        return {RULES_FILE: self.rules(track).to_json(), **texts}

    def score(
        self, upload: Upload, system: str, resamples: int = RESAMPLES
    ) -> tuple[Result, list[Any] | None]:
        """The result, and the viewer's sentences where the references are public."""
        lines = self.rules().read(upload, self.gold.sources)
        with addressing_participants(upload.name):
            result = self.scorer.score(lines, upload.name, bootstrap=resamples, sentences=bool(self.viewer))
        sentences = self.viewer.system(lines, result.main) if self.viewer else None
        scores = {name: score._replace(sentences=()) for name, score in result.scores.items()}
        notes = tuple(map(for_participants, result.notes))
        return Result(system, scores, self.test_set.task, notes, {"sha256": digest(upload.data)}), sentences

    def is_comparable(self, result: Result) -> bool:
        return comparable(result) == self.signatures

    def made(self, result: Result, upload: Upload) -> bool:
        """Whether scoring `upload` now would give `result`."""
        return self.is_comparable(result) and result.metadata.get("sha256") == digest(upload.data)


def load_judge(test_set: TestSet, limits: Limits, folder: Path, data_dir: StrPath | None = None) -> Judge:
    """Read the test set's gold. Its paths start at `folder`."""

    def locate(path: str | None) -> Path | None:
        return folder / path if path else None

    if test_set.task is None:
        refs = [folder / path for path in test_set.refs]
        gold = load_gold(next(iter(test_set.metrics)), locate(test_set.gold), locate(test_set.source), refs)
        return Judge(gold, test_set, limits)

    from gec_hub.tasks import get_task

    task = get_task(test_set.task)
    metrics = {
        name: {**task.metrics.get(name, {}), **test_set.metrics.get(name, {})}
        for name in test_set.metrics or task.metrics
    }
    complete = test_set.model_copy(update={"metrics": metrics, "language": task.language})
    corpus = data_dir or locate(test_set.data_dir)
    judge = Judge(task.gold(corpus), complete, limits, task.remarks)
    if task.unsegmented or judge.gold.ids:
        judge.inputs = task.source_lines(corpus)
    return judge
