"""How verbs take data: by name, or as the user's own file."""

import argparse
from typing import Any

from gec_hub.text import language_code

DATA = "a task, CORPUS[:CONFIG][:SPLIT], or a file"
_FILE_OPTIONS = ("references", "language", "tokenized", "source_column", "target_columns")


def add_file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for your own file")
    add = group.add_argument
    add("--ref", dest="references", action="append", default=[], metavar="FILE", help="parallel corrections")
    add("--lang", dest="language", type=language_code, metavar="CODE", help="default: told from the text")
    add("--tokenized", action="store_true", help="the text is already in words")
    add("--source-column", metavar="NAME", help="a heading, or a number from 1")
    add(
        "--target-column",
        dest="target_columns",
        action="append",
        default=[],
        metavar="NAME",
        help="repeatable",
    )


def file_options(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in _FILE_OPTIONS}
