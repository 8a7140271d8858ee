"""From results to ranked tables."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gec_hub.core import Result, Score
from gec_hub.leaderboard.config import Config, Overall, Track
from gec_hub.leaderboard.store import Submission
from gec_hub.metrics import METRICS, paired_p_values

ALPHA = 0.05
"""The paired test separates two systems when p is below this."""


class Entry(NamedTuple):
    id: str
    submission: Submission
    result: Result


class Row(NamedTuple):
    """An entry, and the best and worst rank that the paired tests leave open to it."""

    id: str
    submission: Submission
    result: Result
    best: int
    worst: int
    name: str
    """What charts call it: the system, with its team if another row's system has the same name."""

    @property
    def rank(self) -> str:
        return str(self.best) if self.best == self.worst else f"{self.best}–{self.worst}"


class Table(NamedTuple):
    """Results with the same signatures, best first."""

    rows: list[Row]
    p_values: np.ndarray
    """NaN where one of the two has no resamples."""
    current: bool
    """False if they were scored against other references or settings than the track now has."""

    @property
    def scores(self) -> Mapping[str, Score]:
        """One row's scores, for the labels and signatures that all rows share."""
        return self.rows[0].result.scores

    @property
    def main(self) -> Score:
        return self.rows[0].result.main


class TestData(NamedTuple):
    """What the site may tell of a test set."""

    size: int
    language: str
    kind: str
    """What a submission holds: the `hypothesis_kind` of the ranking metric."""
    kit: Mapping[str, str] | None = None
    """None unless the sources are public."""
    gold_sentences: Mapping[str, object] | None = None
    """None unless the references are public."""


class Standings(NamedTuple):
    """All that the site shows of one track, or of one overall ranking."""

    name: str
    track: Track | Overall
    tables: list[Table]
    unscored: list[tuple[Submission, str]]
    """Submissions that are not ranked as the task now stands, each with the reason."""
    data: TestData | None = None

    @property
    def title(self) -> str:
        return self.track.title or self.name

    @property
    def rows(self) -> list[Row]:
        """The current ranking."""
        return next((table.rows for table in self.tables if table.current), [])


class Board(NamedTuple):
    """The standings of every track and overall ranking, and how many submissions were scored for them."""

    config: Config
    tracks: list[Standings]
    rescored: int
    overall: Sequence[Standings] = ()

    @property
    def rankings(self) -> list[Standings]:
        return [*self.overall, *self.tracks]


def comparable(result: Result) -> tuple[str, ...]:
    return tuple(score.signature.comparable for score in result.scores.values())


def is_higher_better(result: Result) -> bool:
    metric = METRICS.get(next(iter(result.scores)))
    return metric is None or metric.higher_is_better


def _p_values(scores: Sequence[Score]) -> np.ndarray:
    p_values = np.full((len(scores), len(scores)), np.nan)
    if tested := [number for number, score in enumerate(scores) if score.samples]:
        samples = np.array([scores[number].samples for number in tested])
        p_values[np.ix_(tested, tested)] = [paired_p_values(own, samples) for own in samples]
    return p_values


def _names(submissions: Sequence[Submission]) -> list[str]:
    uses = Counter(one.entry[2] for one in submissions)
    is_clear = (uses[one.entry[2]] == 1 or one.team == one.system for one in submissions)
    return [
        one.system if clear else f"{one.system} ({one.team})"
        for one, clear in zip(submissions, is_clear, strict=True)
    ]


def rank(entries: Iterable[Entry], current: bool = True, higher_is_better: bool = True) -> Table:
    """Rank comparable entries. Equal scores keep their order. Without a paired test, the scores decide."""
    sign = 1 if higher_is_better else -1
    ordered = sorted(entries, key=lambda entry: -sign * entry.result.main.value)
    scores = [entry.result.main for entry in ordered]
    values, p_values = sign * np.array([score.value for score in scores]), _p_values(scores)
    beats = ~(p_values >= ALPHA) & (values[:, None] > values[None, :])
    best, worst = 1 + beats.sum(axis=0), len(ordered) - beats.sum(axis=1)
    names = _names([entry.submission for entry in ordered])
    rows = [Row(*entry, int(best[i]), int(worst[i]), names[i]) for i, entry in enumerate(ordered)]
    return Table(rows, p_values, current)


def tables(entries: Sequence[Entry], signatures: tuple[str, ...] | None) -> list[Table]:
    """A table for each set of signatures, the current one first.

    `entries` come oldest first. Where the gold is not at hand, the newest entry says what is current.
    """
    groups: dict[tuple[str, ...], list[Entry]] = {}
    for entry in entries:
        groups.setdefault(comparable(entry.result), []).append(entry)
    if entries and signatures is None:
        signatures = comparable(entries[-1].result)
    ranked = [
        rank(group, key == signatures, is_higher_better(group[0].result)) for key, group in groups.items()
    ]
    return sorted(ranked, key=lambda table: not table.current)
