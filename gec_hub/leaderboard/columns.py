"""The figures of a ranking, as the page, the terminal and the Markdown and LaTeX exports all show them."""

from typing import NamedTuple

from gec_hub.core import Score, percent
from gec_hub.leaderboard.standings import Table

_RATES = {"precision": "P", "recall": "R"}
_OTHER_DETAILS = {"false_positive_rate": "FPR", "accuracy": "Accuracy", "overall": "Overall"}


class Column(NamedTuple):
    key: str
    """Names the column in a page's address."""
    heading: str
    values: list[float]


def _heading(key: str, main: Score) -> str | None:
    """For a detail that gets a column. A metric with levels has one for each but the level that ranks."""
    level = key.removesuffix("_f1").replace("_", " ")
    if key.endswith("_f1") and level not in main.label.lower():
        return f"{level.capitalize()} F1"
    return (_RATES | _OTHER_DETAILS).get(key)


def columns(table: Table) -> list[Column]:
    """The ranking metric, its precision and recall, its other rates, and then the other metrics."""
    results = [row.result for row in table.rows]
    main, *others = (
        Column(name, score.label, [result.scores[name].value for result in results])
        for name, score in table.scores.items()
    )
    details = [
        Column(key, heading, [result.main.details[key] for result in results])
        for key in dict.fromkeys((*_RATES, *_OTHER_DETAILS, *table.main.details))
        if (heading := _heading(key, table.main)) and all(key in result.main.details for result in results)
    ]
    return [main, *details, *others]


def show_interval(score: Score) -> str:
    low, high = map(percent, score.interval) if score.interval else ("", "")
    return low and (f"{low} to {high}" if low.startswith("-") else f"{low}–{high}")


def table_cells(table: Table) -> list[list[str]]:
    """The header and rows of a printed table, with P and R first as in papers. Three columns are text."""
    main, *others = columns(table)
    rates, rest = (
        [one for one in others if one.key in _RATES],
        [one for one in others if one.key not in _RATES],
    )
    before, after = (
        [[one.heading, *map(percent, one.values)] for one in part] for part in ([*rates, main], rest)
    )
    text = [
        ["Rank", *(row.rank for row in table.rows)],
        ["Team", *(row.submission.team for row in table.rows)],
        ["System", *(row.submission.system for row in table.rows)],
    ]
    intervals = ["95% interval", *(show_interval(row.result.main) for row in table.rows)]
    return list(map(list, zip(*text, *before, intervals, *after, strict=True)))
