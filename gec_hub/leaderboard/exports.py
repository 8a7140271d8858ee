"""A track as JSON, CSV, Markdown and LaTeX. Participants' text stays text in each."""

import json
import math
from collections.abc import Callable
from itertools import starmap
from typing import NamedTuple

from gec_hub.core import Result
from gec_hub.formats.score_tables import LATEX_PREAMBLE, latex_table, markdown_table, markdown_text
from gec_hub.formats.tables import format_csv
from gec_hub.leaderboard.columns import table_cells
from gec_hub.leaderboard.config import Quoted
from gec_hub.leaderboard.records import FORMAT
from gec_hub.leaderboard.standings import Row, Standings, Table

OUTDATED = "Scored against other references or settings; not comparable with the current ranking"
QUOTED = "Quoted from papers; not scored here"


def public_result(result: Result) -> dict[str, object]:
    """A result as participants may see it. Resamples are withheld: they solve for per-sentence scores."""
    return result.to_dict(samples=False)


def _json_row(row: Row) -> dict[str, object]:
    declared = row.submission.model_dump(mode="json", include={"team", "training_data", "received", "sha256"})
    return {"id": row.id, "rank": [row.best, row.worst], **public_result(row.result), "metadata": declared}


def p_value_rows(table: Table) -> list[list[float | None]]:
    return [[None if math.isnan(p) else p for p in row] for row in table.p_values.round(4).tolist()]


def to_json(standings: Standings) -> str:
    tables = [
        {
            "current": table.current,
            "signature": table.main.signature.comparable,
            "results": [_json_row(row) for row in table.rows],
            "p_values": p_value_rows(table),
        }
        for table in standings.tables
    ]
    record = {
        "format": FORMAT,
        "track": standings.name,
        "tables": tables,
        "unscored": [{"team": s.team, "system": s.system, "reason": why} for s, why in standings.unscored],
        "quoted_percentages": [quoted.model_dump(exclude_none=True) for quoted in standings.track.quoted],
    }
    return json.dumps(record, ensure_ascii=False) + "\n"


def _csv_row(row: Row, table: Table) -> dict[str, object]:
    submission = row.submission
    cells: dict[str, object] = {
        "status": "current" if table.current else "not comparable",
        "rank_best": row.best,
        "rank_worst": row.worst,
        "team": submission.team,
        "system": submission.system,
        "training_data": ", ".join(submission.training_data),
    }
    for name, score in row.result.scores.items():
        bounds = dict(zip(("low", "high"), score.interval or (), strict=False))
        figures = {**bounds, **score.details, "signature": str(score.signature)}
        cells |= {name: score.value} | {f"{name}_{key}": value for key, value in figures.items()}
    return cells


def to_csv(standings: Standings) -> str:
    rows = [_csv_row(row, table) for table in standings.tables for row in table.rows]
    header = list(dict.fromkeys(key for row in rows for key in row)) or ["status", "team", "system"]
    return format_csv([header, *([row.get(key) for key in header] for row in rows)])


def _quoted_cells(quoted: tuple[Quoted, ...]) -> list[list[str]]:
    def figures(paper: Quoted) -> list[str]:
        return [
            "" if value is None else f"{value:g}" for value in (paper.precision, paper.recall, paper.value)
        ]

    return [["System", "Source", "P", "R", "Score"], *([q.system, q.source, *figures(q)] for q in quoted)]


def _blocks(standings: Standings) -> list[tuple[str, list[list[str]], int, list[str]]]:
    """Each table's caption, cells, number of text columns and signatures."""
    blocks = []
    for table in standings.tables:
        caption = standings.title if table.current else f"{standings.title}: {OUTDATED}"
        signatures = [score.signature.comparable for score in table.scores.values()]
        blocks.append((caption, table_cells(table), 3, signatures))
    if standings.track.quoted:
        blocks.append((f"{standings.title}: {QUOTED}", _quoted_cells(standings.track.quoted), 2, []))
    return blocks


def to_markdown(standings: Standings) -> str:
    parts = []
    for caption, cells, left, signatures in _blocks(standings):
        parts += [f"## {markdown_text(caption)}", markdown_table(cells, left)]
        parts += [f"`{text}`" for text in signatures]
    return "\n\n".join(parts) + "\n"


def to_latex(standings: Standings) -> str:
    return "\n".join([LATEX_PREAMBLE, *starmap(latex_table, _blocks(standings))]) + "\n"


class Export(NamedTuple):
    label: str
    write: Callable[[Standings], str]
    before_rows: str | None = None
    """How the line before a table's rows starts. Each row is one line, which lets the page reorder them."""


EXPORTS = {
    "json": Export("JSON", to_json),
    "csv": Export("CSV", to_csv, ""),
    "md": Export("Markdown", to_markdown, "| ---"),
    "tex": Export("LaTeX", to_latex, r"\midrule"),
}
"""By file extension."""
