"""How `evaluate`, `table` and the papers' comparisons print their tables."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gec_hub.cli.output import add_json_option, print_table

if TYPE_CHECKING:
    from gec_hub.evaluation.table import Table


def add_format_options(parser: argparse.ArgumentParser) -> None:
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--format", choices=["text", "markdown", "csv", "latex"], default="text", help="default: text"
    )
    add_json_option(output)


def _print_text(table: "Table", intervals: bool) -> None:
    cells, best = table.cells(intervals), table.best()
    for i, j in best:
        cells[i][j] = f"*{cells[i][j]}"
    for row in cells[1:]:
        # A space where there is no mark keeps the digits under one another.
        row[1:] = [cell if cell.endswith(("†", "‡")) else f"{cell} " for cell in row[1:]]
    print_table(cells[0], cells[1:])
    for line in filter(None, [table.legend(intervals, "has a star"), *table.signatures]):
        print(line)


def print_tables(tables: Sequence["Table"], form: str = "text", intervals: bool = False) -> None:
    from gec_hub.formats.score_tables import LATEX_PREAMBLE

    if form == "latex":
        print(LATEX_PREAMBLE)
    for number, table in enumerate(tables):
        print(end="\n" * bool(number))
        if form == "text":
            print(end=f"{table.title}\n" * (len(tables) > 1))
            _print_text(table, intervals)
        elif form == "csv":
            print(table.to_csv(), end="")
        else:
            print(table.to_latex(intervals) if form == "latex" else table.to_markdown(intervals), end="")
