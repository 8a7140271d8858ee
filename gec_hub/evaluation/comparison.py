"""Results side by side: systems by benchmarks, over seeds, with the differences tested."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from gec_hub.cards import with_setting
from gec_hub.core import InputError, Result, Score
from gec_hub.evaluation.table import Column, Figure, Table
from gec_hub.metrics import METRICS
from gec_hub.metrics.significance import interval, paired_p_values

BY_TYPE = "type"
_DETAILS = {"false_positive_rate": "FPR", "accuracy": "Acc", "precision": "P", "recall": "R"}


class _Contest(NamedTuple):
    """The scores that may be compared: one metric on one gold. A system has one for each seed."""

    task: str
    metric: str
    scores: dict[str, list[Score]]

    @property
    def first(self) -> Score:
        return next(iter(self.scores.values()))[0]

    @property
    def sign(self) -> int:
        return -1 if self.metric in METRICS and not METRICS[self.metric].higher_is_better else 1

    def figures(self, read: Callable[[Score], float | None], sign: int = 0) -> dict[str, Figure]:
        """Each system's mean over its seeds. With a `sign`, the best ones are marked."""
        figures = {}
        for system, scores in self.scores.items():
            if values := [value for value in map(read, scores) if value is not None]:
                figures[system] = Figure(
                    fmean(values), stdev(values) if len(values) > 1 else None, len(values)
                )
        if not sign or len({figure.mean for figure in figures.values()}) < 2:
            return figures
        best = max(sign * figure.mean for figure in figures.values())
        return {
            system: figure._replace(best=sign * figure.mean == best) for system, figure in figures.items()
        }


def _row_name(result: Result) -> str:
    return with_setting(result.system, result)


def _contests(results: Iterable[Result]) -> list[_Contest]:
    """Two golds under one name, or two sets of options, make two contests."""
    found: dict[tuple[str, str], _Contest] = {}
    for result in results:
        task = result.task or ""
        for metric, score in result.scores.items():
            key = task, score.signature.comparable
            if key not in found:
                rivals = sum(name == task and other.metric == metric for (name, _), other in found.items())
                found[key] = _Contest(f"{task} ({rivals + 1})" if rivals else task, metric, {})
            found[key].scores.setdefault(_row_name(result), []).append(score)
    tasks = [task for task, _ in found]
    return [found[key] for key in sorted(found, key=lambda key: tasks.index(key[0]))]


def _ranking(contests: Sequence[_Contest]) -> list[_Contest]:
    """The first of each benchmark."""
    return [next(own) for _, own in groupby(contests, lambda contest: contest.task)]


def _tested(contest: _Contest, baseline: str | None) -> dict[str, Figure]:
    """Comparable scores share their resamples, so the mean over seeds has resamples too."""
    figures = contest.figures(lambda score: score.value, contest.sign)
    samples = {
        system: np.mean([score.samples for score in scores], axis=0)
        for system, scores in contest.scores.items()
        if scores[0].samples and len({len(score.samples) for score in scores}) == 1
    }
    reference = baseline or max(figures, key=lambda system: contest.sign * figures[system].mean)
    for system, scores in contest.scores.items():
        own, other = samples.get(system), samples.get(reference)
        if own is None:
            figures[system] = figures[system]._replace(
                interval=scores[0].interval if len(scores) == 1 else None
            )
            continue
        paired = other is not None and system != reference and len(own) == len(other)
        p = float(paired_p_values(own, other)) if paired else None
        figures[system] = figures[system]._replace(interval=interval(tuple(own)), p=p)
    return figures


def _detail(name: str, score: Score) -> float:
    return score.details[name]


def _columns(contest: _Contest, details: bool, baseline: str | None) -> Iterator[Column]:
    known = contest.first.details
    if "false_positive_rate" in known and not known["tp"] + known["fn"]:
        # With nothing to find, F is 0 whatever a system does.
        changed = contest.figures(partial(_detail, "false_positive_rate"), -1)
        yield Column(contest.task, "Correct sentences changed", changed)
        return
    for name in filter(known.__contains__, _DETAILS if details else ()):
        yield Column(contest.task, _DETAILS[name], contest.figures(partial(_detail, name)))
    yield Column(contest.task, contest.first.label, _tested(contest, baseline))


def compare(results: Sequence[Result], *, details: bool = False, baseline: str | None = None) -> Table:
    """A row for each system, and a column for each benchmark's metric.

    Results of one system on one benchmark are its seeds. With `details`, precision and the like get columns
    too. Each difference is tested against `baseline`, or else against the best of its column.
    """
    systems, contests = list(dict.fromkeys(map(_row_name, results))), _contests(results)
    if baseline is not None and baseline not in systems:
        raise InputError(f"there is no system {baseline!r} to test against; choose from {', '.join(systems)}")
    ranking = _ranking(contests)
    columns = [
        column
        for contest in contests
        for column in _columns(contest, details and contest in ranking, baseline)
    ]
    signatures = [f"{contest.task}: {contest.first.signature.comparable}" for contest in contests]
    return Table("Results", "System", systems, columns, signatures, baseline or "the best of its column")


def _type_figure(score: Score) -> str:
    """M² has only recall by type, since the edits that a system proposes have no type."""
    known = next(iter(score.by_type.values()), {})
    return next((name for name in ("f", "f1", "recall") if name in known), "value")


def _parts(score: Score, by: str) -> Mapping[str, float]:
    if by != BY_TYPE:
        return score.by_group.get(by, {})
    return {name: figures[_type_figure(score)] for name, figures in score.by_type.items()}


def _part(by: str, name: str, score: Score) -> float | None:
    return _parts(score, by).get(name)


def breakdowns(results: Sequence[Result], by: str) -> list[Table]:
    """Each benchmark's first metric, broken down by error `type`, or by a key of the metadata."""
    tables = []
    for contest in _ranking(_contests(results)):
        names = sorted({name for scores in contest.scores.values() for s in scores for name in _parts(s, by)})
        parts = {name: contest.figures(partial(_part, by, name), contest.sign) for name in names}
        if not parts:
            continue
        label = "recall" if by == BY_TYPE and _type_figure(contest.first) == "recall" else contest.first.label
        title, systems = f"{contest.task}: {label} by {by}", list(contest.scores)
        if by == BY_TYPE:
            # There are dozens of types, so they run down the page.
            columns = [
                Column("", system, {name: own[system] for name, own in parts.items() if system in own})
                for system in systems
            ]
            tables.append(Table(title, "Type", names, columns))
        else:
            tables.append(Table(title, "System", systems, [Column("", name, parts[name]) for name in names]))
    return tables
