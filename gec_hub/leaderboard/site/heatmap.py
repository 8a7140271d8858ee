"""Recall by error type, for each system."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from gec_hub.leaderboard.standings import Row, Table


class Cell(NamedTuple):
    found: int
    total: int


class Heatmap(NamedTuple):
    label: str
    """The metric that counted."""
    types: list[tuple[str, int]]
    """Each type with its largest count of gold edits, the commonest first."""
    rows: list[tuple[Row, list[Cell | None]]]


def _cells(by_type: Mapping[str, Mapping[str, float]]) -> dict[str, Cell]:
    counts = {name: (figures.get("tp", 0), figures.get("fn", 0)) for name, figures in by_type.items()}
    return {name: Cell(int(tp), int(tp + fn)) for name, (tp, fn) in counts.items() if tp + fn}


def heatmap(table: Table) -> Heatmap | None:
    """From the first metric that tells types apart.

    Totals differ between systems where a metric chooses among annotators.
    """
    for metric, score in table.scores.items():
        systems = [_cells(row.result.scores[metric].by_type) for row in table.rows]
        totals: Counter[str] = Counter()
        for cells in systems:
            totals |= Counter({name: cell.total for name, cell in cells.items()})
        is_by_level = any("f1" in figures for figures in score.by_type.values())
        if len(totals) > 1 and not is_by_level:
            types = sorted(totals.items(), key=lambda item: (-item[1], item[0]))
            grid = [[cells.get(name) for name, _ in types] for cells in systems]
            return Heatmap(score.label, types, list(zip(table.rows, grid, strict=True)))
    return None
