"""Scoring submissions against one test set."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from gec_hub.core import Result
from gec_hub.core.version import __version__
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.leaderboard.config import Limits, TestSet, Track
from gec_hub.leaderboard.rules import RULES_FILE, SOURCE_FILE, Rules, blaming
from gec_hub.leaderboard.sentences import Viewer
from gec_hub.leaderboard.standings import TestData, comparable
from gec_hub.leaderboard.store import digest
from gec_hub.leaderboard.upload import Upload
from gec_hub.metrics import Gold, Scorer, load_gold
from gec_hub.metrics.registry import get_metric, metric_options

RESAMPLES = 1000
INPUT_FILE = "input.txt"


def _settings(metric: str, limits: Limits, data_dir: StrPath | None) -> dict[str, object]:
    """The options that the task sets for a metric. None of them changes a score."""
    budgets = {"m2": limits.m2_lattice, "errant": limits.errant_steps}
    settings = {
        "total_budget": budgets.get(metric.removeprefix("pt_")),
        "data_dir": data_dir and str(data_dir),
    }
    return {name: value for name, value in settings.items() if value and name in metric_options(metric)}


class Judge:
    """`test_set.metrics` must be complete, as `load_judge` makes them."""

    def __init__(
        self,
        gold: Gold,
        test_set: TestSet,
        limits: Limits,
        remarks: Mapping[str, str] | None = None,
        data_dir: StrPath | None = None,
    ):
        self.gold, self.test_set, self.limits = gold, test_set, limits
        metrics = {name: own | _settings(name, limits, data_dir) for name, own in test_set.metrics.items()}
        self.inputs: list[str] = []
        """What systems are given, where that is not the sources: unsegmented text, or units with ids."""
        self.scorer = Scorer(gold, metrics, remarks=remarks, submission=True)
        self.signatures = tuple(self.scorer.signatures.values())
        self._kinds = tuple(dict.fromkeys(metric.hypothesis_kind for metric in self.scorer.metrics.values()))
        shows_sentences = test_set.public_references and any(gold.sources)
        self.viewer = Viewer(self.scorer) if shows_sentences else None

    def rules(self, track: Track | None = None) -> Rules:
        allowed = track.training_data if track else None
        about = {"kinds": self._kinds, "ids": self.gold.ids, "language": self.gold.language}
        return Rules.parse({**about, "limits": self.limits, "training_data": allowed})

    def kit(self, track: Track | None = None) -> dict[str, str]:
        """The files that a participant needs."""
        lines = {SOURCE_FILE: self.gold.sources, INPUT_FILE: self.inputs}
        texts = {name: "\n".join(own) + "\n" for name, own in lines.items() if own}
        return {RULES_FILE: self.rules(track).to_json(), **texts}

    def describe(self, track: Track) -> TestData:
        is_public = self.test_set.public_sources or self.test_set.public_references
        kit = self.kit(track) if is_public and any(self.gold.sources) else None
        sentences = self.viewer.gold() if self.viewer else None
        return TestData(len(self.gold.sources), self.gold.language, self._kinds[0], kit, sentences)

    def score(
        self, upload: Upload, system: str, resamples: int = RESAMPLES
    ) -> tuple[Result, Sequence[object] | None]:
        """The result, and the viewer's sentences where the references are public."""
        by_kind, detailed = self.rules().read(upload, self.gold.sources, self.gold.guides), bool(self.viewer)
        with blaming(upload.name):
            [result] = self.scorer.score_checked(
                [(upload.name, by_kind)], resamples, detailed, edits=detailed
            )
        sentences = self.viewer.system(by_kind[self._kinds[0]].hypotheses, result) if self.viewer else None
        scores = {name: score._replace(sentences=()) for name, score in result.scores.items()}
        return Result(system, scores, self.test_set.task, result.notes, _stamp(upload)), sentences

    def is_comparable(self, result: Result) -> bool:
        return comparable(result) == self.signatures

    def made(self, result: Result, upload: Upload) -> bool:
        """Whether scoring `upload` now would give `result`."""
        return self.is_comparable(result) and result.metadata == _stamp(upload)


def _stamp(upload: Upload) -> dict[str, str]:
    """Another release may read a file differently or refuse it, under the same signature."""
    return {"sha256": digest(upload.data), "read_by": __version__}


def load_judge(test_set: TestSet, limits: Limits, folder: Path, data_dir: StrPath | None = None) -> Judge:
    """Read the test set's gold. Its paths start at `folder`."""

    def locate(path: str | None) -> Path | None:
        return folder / path if path else None

    corpus = data_dir or locate(test_set.data_dir)
    if test_set.task is None:
        source, refs = locate(test_set.source), [folder / path for path in test_set.refs]
        gold = load_gold(
            next(iter(test_set.metrics)), locate(test_set.gold), source, refs, language=test_set.language
        )
        judge = Judge(gold, test_set, limits, data_dir=corpus)
        if gold.ids and source:
            judge.inputs = read_lines(source)
        return judge

    from gec_hub.tasks import get_task

    task = get_task(test_set.task)
    metrics = {
        name: {**task.metrics.get(name, {}), **test_set.metrics.get(name, {})}
        for name in test_set.metrics or task.metrics
    }
    complete = test_set.model_copy(update={"metrics": metrics, "language": task.language})
    judge = Judge(task.gold(corpus).in_language(task.language), complete, limits, task.remarks, corpus)
    if task.unsegmented or judge.gold.ids:
        judge.inputs = task.source_lines(corpus)
    return judge


def describe_task(test_set: TestSet) -> TestData:
    """What is known of a named task without its corpus."""
    from gec_hub.tasks import get_task

    task = get_task(test_set.task or "")
    metric = get_metric(next(iter(test_set.metrics or task.metrics)))
    return TestData(task.size, task.language, metric.hypothesis_kind)
