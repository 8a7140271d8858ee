"""Measure how well metrics agree with people's rankings of systems and of sentences."""

import argparse
from pathlib import Path

from gec_hub.cli.metric_flags import add_metric_flags, given_options
from gec_hub.cli.output import add_json_option, print_json, print_table
from gec_hub.cli.writing import OutputFile
from gec_hub.core import InputError
from gec_hub.meta import Agreement, Estimate, Judgments, meta_evaluate, read_judgments, read_seeda
from gec_hub.meta.functions import load_function
from gec_hub.meta.plot import check_plot, write_plot
from gec_hub.metrics.registry import check_options, share_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--metric",
        action="extend",
        type=lambda names: names.split(","),
        default=[],
        help="a metric's name, or FILE.py:FUNCTION for a function of sources and hypotheses; may be repeated",
    )
    parser.add_argument(
        "--scores",
        action="append",
        default=[],
        metavar="FILE",
        help="a table of sentence, system and score; or a folder of SYSTEM.txt with one score a line",
    )
    parser.add_argument(
        "--judgments",
        default="seeda",
        help="seeda (the default), or a table of sentence, system, and rank or score",
    )
    parser.add_argument(
        "--aggregate",
        choices=("corpus", "trueskill"),
        default="corpus",
        help="score a system by the metric's corpus score (the default), or by TrueSkill on its sentences",
    )
    parser.add_argument(
        "--bootstrap", type=int, default=1000, metavar="N", help="resamples for the intervals (1000)"
    )
    parser.add_argument(
        "--plot", type=OutputFile, metavar="FILE", help="draw the systems, as .svg, .pdf or .png"
    )
    add_json_option(parser)
    seeda = parser.add_argument_group("with SEEDA")
    seeda.add_argument(
        "--data-dir", metavar="DIR", help="a folder with SEEDA and CoNLL-2014 (default: download)"
    )
    seeda.add_argument(
        "--human", choices=("trueskill", "expected_wins"), help="people's scores (default: trueskill)"
    )
    own = parser.add_argument_group("with your own judgments")
    own.add_argument("outputs", nargs="*", metavar="HYP", help="each system's output, as SYSTEM.txt")
    own.add_argument("--source", metavar="SRC", help="the source sentences")
    own.add_argument("--ref", action="extend", nargs="+", default=[], help="reference files")
    own.add_argument("--gold", help="an M2 file")
    add_metric_flags(parser)


def _judgments(args: argparse.Namespace) -> Judgments:
    if args.judgments != "seeda":
        if args.human or args.data_dir:
            raise InputError("--human and --data-dir are only for SEEDA; leave them out")
        return read_judgments(args.judgments, args.outputs, args.source, args.ref, args.gold)
    if args.outputs or args.source or args.ref or args.gold:
        raise InputError("SEEDA has its own outputs and references; for yours, add --judgments FILE")
    return read_seeda(args.data_dir, args.human or "trueskill")


def _cell(estimate: Estimate) -> str:
    if estimate.value is None:
        return "-"
    return f"{estimate.value:.3f}" + (
        " [{:.2f}, {:.2f}]".format(*estimate.interval) if estimate.interval else ""
    )


def _print(agreements: list[Agreement]) -> None:
    rows = [
        [a.metric, a.setting, *map(_cell, (a.pearson, a.spearman, a.accuracy, a.kendall)), f"{a.ties:.1%}"]
        for a in agreements
    ]
    print_table(["Metric", "Setting", "Pearson", "Spearman", "Accuracy", "Kendall", "Ties"], rows)
    for signature in dict.fromkeys(a.signature for a in agreements if a.signature):
        print(signature)


def run(args: argparse.Namespace) -> None:
    named, given = [name for name in args.metric if ":" not in name], given_options(args)
    if not (args.metric or args.scores) or (given and not named):
        raise InputError(
            "name a metric with --metric" + (" for these options" if given else ", or give --scores")
        )
    shared = share_options({name: {} for name in named}, given)
    options = {name: check_options(name, own) for name, own in shared.items()}
    if args.plot:
        check_plot(args.plot)
    metrics = [
        *(name if name in named else load_function(name) for name in args.metric),
        *map(Path, args.scores),
    ]
    judgments, settings = _judgments(args), {"aggregate": args.aggregate, "bootstrap": args.bootstrap}
    rows = [
        meta_evaluate(metric, judgments, **settings, **options.get(str(metric), {})) for metric in metrics
    ]
    agreements = [agreement for row in rows for agreement in row]
    if args.json:
        for agreement in agreements:
            print_json(agreement.to_dict())
    else:
        _print(agreements)
    if args.plot:
        write_plot(rows, args.plot)
