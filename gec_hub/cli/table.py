"""Turn a folder of runs into a results table: systems by benchmarks, over seeds, with paired tests.

A file's path names its task, perhaps its seed, and its system, as conll2014/mine.txt and
mine/seed1/conll2014.txt do. Trained models in the folder bring their test results.
"""

import argparse

from gec_hub.cli.evaluate import RESAMPLES, add_data_options
from gec_hub.cli.output import print_json
from gec_hub.cli.result_tables import add_format_options, print_tables
from gec_hub.core import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="RUNS", help="a folder of systems' outputs, or of trained models")
    add_data_options(parser, required=False)
    add(
        "--by",
        action="append",
        default=[],
        metavar="KEY",
        help="break scores down by type, or by metadata such as level; repeatable",
    )
    add(
        "--vote",
        nargs="?",
        type=int,
        const=0,
        metavar="N",
        help="add a row for the edits that N outputs make (default: most of them)",
    )
    add(
        "--baseline",
        metavar="SYSTEM",
        help="what to test differences against (default: the best of each column)",
    )
    add("--details", action="store_true", help="add precision and recall")
    add("--intervals", action="store_true", help="add 95%% intervals")
    add(
        "--bootstrap",
        type=int,
        default=RESAMPLES,
        metavar="N",
        help=f"resamples; 0 for no tests (default: {RESAMPLES})",
    )
    add("--as-is", action="store_true", help="score the lines exactly as they stand")
    add("--column", metavar="NAME", help="the outputs' column or field, by name or number")
    add("--retokenize", action="store_true", help="respace every line like its source")
    add_format_options(parser)


def run(args: argparse.Namespace) -> None:
    from gec_hub.evaluation.comparison import breakdowns, compare
    from gec_hub.evaluation.runs import score_runs

    if args.intervals and not args.bootstrap:
        raise InputError("intervals come from resamples; leave out --bootstrap 0")
    results = score_runs(
        args.folder,
        args.task,
        metrics=args.metric,
        data_dir=args.data_dir,
        bootstrap=args.bootstrap,
        by=args.by,
        vote=args.vote,
        as_is=args.as_is,
        column=args.column,
        retokenize=args.retokenize,
    )
    tables = [compare(results, details=args.details, baseline=args.baseline)]
    for key in args.by:
        if not (found := breakdowns(results, key)):
            raise InputError(f"none of these scores can be broken down by {key}")
        tables += found
    if not args.json:
        return print_tables(tables, args.format, args.intervals)
    for table in tables:
        for record in table.records():
            print_json(record)
