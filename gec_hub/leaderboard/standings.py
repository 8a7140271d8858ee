"""From results to ranked tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gec_hub.core import Result, Score
from gec_hub.leaderboard.config import Config, Track
from gec_hub.leaderboard.store import Submission
from gec_hub.metrics import paired_p_values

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

    @property
    def rank(self) -> str:
        return str(self.best) if self.best == self.worst else f"{self.best}–{self.worst}"

    @property
    def name(self) -> str:
        team, system = self.submission.team, self.submission.system
        return system if team == system else f"{system} ({team})"


class Table(NamedTuple):
    """Results with the same signatures, best first."""

    rows: list[Row]
    p_values: np.ndarray
    current: bool
    """False if they were scored against other references or settings than the track now has."""

    @property
    def scores(self) -> Mapping[str, Score]:
        """One row's scores, for the labels and signatures that all rows share."""
        return self.rows[0].result.scores

    @property
    def main(self) -> Score:
        return self.rows[0].result.main


class Standings(NamedTuple):
    """All that the site shows of one track."""

    name: str
    track: Track
    tables: list[Table]
    unscored: list[tuple[Submission, str]]
    """Submissions that could not be scored against the current gold, each with the reason."""
    gold_sentences: Mapping[str, Any] | None
    """None unless the references are public."""

    @property
    def title(self) -> str:
        return self.track.title or self.name

    @property
    def rows(self) -> list[Row]:
        """The current ranking."""
        return next((table.rows for table in self.tables if table.current), [])


class Board(NamedTuple):
    config: Config
    tracks: list[Standings]
    rescored: int


def comparable(result: Result) -> tuple[str, ...]:
    return tuple(score.signature.comparable for score in result.scores.values())


def rank(entries: Iterable[Entry], current: bool = True) -> Table:
    """Rank comparable entries. Equal scores keep their order."""
    ordered = sorted(entries, key=lambda entry: -entry.result.main.value)
    scores = [entry.result.main for entry in ordered]
    values, samples = np.array([score.value for score in scores]), np.array([s.samples for s in scores])
    p_values = np.array([paired_p_values(own, samples) for own in samples])
    beats = (p_values < ALPHA) & (values[:, None] > values[None, :])
    best, worst = 1 + beats.sum(axis=0), len(ordered) - beats.sum(axis=1)
    rows = [Row(*entry, int(best[i]), int(worst[i])) for i, entry in enumerate(ordered)]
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
    ranked = [rank(group, key == signatures) for key, group in groups.items()]
    return sorted(ranked, key=lambda table: not table.current)
