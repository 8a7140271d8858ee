"""The flags that follow from the metrics' declared options."""

import argparse
from collections import defaultdict
from typing import Any

from gec_hub.metrics.options import Option
from gec_hub.metrics.registry import METRICS, metric_options

_PREFIX = "metric_option:"


def _help(by_metric: dict[str, Option]) -> str:
    users = defaultdict(list)
    for metric, option in by_metric.items():
        users[option.help].append(metric)
    return "; ".join(f"{', '.join(metrics)}: {text}" for text, metrics in users.items()).replace("%", "%%")


def _settings(options: list[Option]) -> dict[str, Any]:
    first = options[0]
    if first.kind is bool:
        plain = all(option.default is False for option in options)
        return {"action": "store_true" if plain else argparse.BooleanOptionalAction}
    if first.kind is list:
        return {"action": "append", "metavar": "NAME"}
    if all(option.choices for option in options):
        return {"type": first.kind, "choices": list(dict.fromkeys(c for o in options for c in o.choices))}
    return {"type": first.kind, "metavar": {int: "N", float: "X"}.get(first.kind, "NAME")}


def add_metric_flags(parser: argparse.ArgumentParser) -> None:
    """One flag for each described option. Metrics that share an option's name share its flag."""
    by_name: dict[str, dict[str, Option]] = defaultdict(dict)
    for metric in METRICS:
        for option in metric_options(metric).values():
            if option.description:
                by_name[option.name][metric] = option
    group = parser.add_argument_group("metric options")
    for name, by_metric in by_name.items():
        group.add_argument(
            f"--{name.replace('_', '-')}",
            dest=_PREFIX + name,
            default=None,
            help=_help(by_metric),
            **_settings(list(by_metric.values())),
        )


def given_options(args: argparse.Namespace) -> dict[str, Any]:
    """The metric options that were given as flags."""
    flags = ((name, value) for name, value in vars(args).items() if name.startswith(_PREFIX))
    return {name.removeprefix(_PREFIX): value for name, value in flags if value is not None}
