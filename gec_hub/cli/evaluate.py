"""Run correctors or detectors on benchmarks, and score them side by side."""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path

from gec_hub.cli.output import print_json
from gec_hub.cli.own_files import DATA
from gec_hub.cli.result_tables import add_format_options, print_tables
from gec_hub.core import InputError

logger = logging.getLogger(__name__)

DATA_DIR = "a folder above the corpora (default: $GEC_HUB_DATA)"
RESAMPLES = 1000


def add_data_options(parser: argparse.ArgumentParser, required: bool) -> None:
    add = parser.add_argument
    add("--task", action="append", default=[], required=required, metavar="DATA", help=f"{DATA}; repeatable")
    add(
        "--metric", action="append", default=[], metavar="NAME", help="in place of the data's own; repeatable"
    )
    add("--data-dir", metavar="DIR", help=DATA_DIR)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("systems", nargs="+", metavar="[NAME=]SYSTEM", help="a shipped model, a folder or a Hub id")
    add_data_options(parser, required=True)
    add(
        "--raw",
        action=argparse.BooleanOptionalAction,
        help="give untokenised text, through all that `gec-hub correct` does",
    )
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="an option of the systems, such as threshold=0.6",
    )
    add(
        "--bootstrap",
        nargs="?",
        type=int,
        const=RESAMPLES,
        default=0,
        metavar="N",
        help=f"add intervals and paired tests, from N resamples (default: {RESAMPLES})",
    )
    add("--out", metavar="DIR", help="keep the outputs in this folder of runs, for `gec-hub table`")
    add_format_options(parser)


def named_systems(given: Sequence[str]) -> dict[str, str]:
    """From arguments of the form `[NAME=]SYSTEM`."""
    from gec_hub.evaluation.running import name_of

    named: dict[str, str] = {}
    for argument in given:
        name, _, system = argument.partition("=")
        if not system or "://" in name or Path(argument).exists():
            name, system = "", argument
        if (name := name or name_of(system.partition(",")[0])) in named:
            raise InputError(f"two systems are called {name}; tell them apart with NAME=SYSTEM")
        named[name] = system
    return named


def run(args: argparse.Namespace) -> None:
    from gec_hub.evaluation import evaluate
    from gec_hub.evaluation.comparison import compare
    from gec_hub.formats.yaml_files import parse_override

    results = evaluate(
        named_systems(args.systems),
        args.task,
        metric=args.metric,
        data_dir=args.data_dir,
        raw=args.raw,
        bootstrap=args.bootstrap,
        out=args.out,
        **dict(map(parse_override, args.set)),
    )
    if not args.json:
        return print_tables([compare(results, details=True)], args.format, intervals=True)
    for result in results:
        print_json(result.to_dict(samples=False))
