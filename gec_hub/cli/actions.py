"""Verbs that have actions of their own, such as `gec-hub lm build`."""

import argparse
from collections.abc import Callable
from typing import Any

from gec_hub.cli.output import add_json_option


def actions(parser: argparse.ArgumentParser) -> Callable[..., argparse.ArgumentParser]:
    """A function that adds an action, with the function that runs it."""
    group = parser.add_subparsers(required=True, metavar="ACTION")

    def add(
        name: str, function: Callable[[argparse.Namespace], Any], summary: str
    ) -> argparse.ArgumentParser:
        command = group.add_parser(name, help=summary, description=summary)
        command.set_defaults(function=function)
        add_json_option(command)
        return command

    return add
