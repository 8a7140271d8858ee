"""How verbs print: JSON Lines or aligned tables."""

import argparse
import json
import unicodedata
from collections.abc import Sequence
from typing import Any


def add_json_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, one object a line")


def print_json(record: Any) -> None:
    print(json.dumps(record, ensure_ascii=False))


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


def _is_figure(text: str) -> bool:
    return not any(map(str.isalpha, text))


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Columns of figures are aligned right, and the others left."""
    columns = []
    for cells in zip(header, *([str(cell) for cell in row] for row in rows), strict=True):
        width, right = max(map(_width, cells)), all(map(_is_figure, cells[1:]))
        pads = [" " * (width - _width(cell)) for cell in cells]
        columns.append([pad + cell if right else cell + pad for pad, cell in zip(pads, cells, strict=True)])
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())
