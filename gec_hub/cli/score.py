"""Score system outputs against a gold file, references or a named task, and rank them."""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path

from gec_hub.cli.metric_flags import add_metric_flags, given_options
from gec_hub.cli.output import add_json_option, print_json
from gec_hub.cli.score_tables import print_latex, print_results
from gec_hub.core import InputError, Result
from gec_hub.metrics import METRICS, paired_p
from gec_hub.tasks.scoring import make_scorer, score_files

logger = logging.getLogger(__name__)


class _Once(argparse.Action):
    """An option whose second value would silently replace its first."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        args: argparse.Namespace,
        value: object,
        flag: str | None = None,
    ) -> None:
        if getattr(args, self.dest) not in (None, value):
            raise InputError(f"{flag} is given twice; `score` takes one test set, and `evaluate` several")
        setattr(args, self.dest, value)


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hypotheses", nargs="*", default=["-"], metavar="HYP", help="lines, JSON, JSON Lines, CSV or essays"
    )
    parser.add_argument(
        "--metric",
        action="extend",
        type=lambda names: names.split(","),
        default=[],
        help=f"{', '.join(METRICS)}; may be repeated (default: the task's; m2 with --gold; gleu with --ref)",
    )
    against = parser.add_argument_group("what to score against")
    against.add_argument(
        "--gold", action=_Once, help="an M2 file; for detection, also a label or CGED truth file"
    )
    against.add_argument("--source", action=_Once, metavar="SRC", help="the source sentences")
    against.add_argument("--ref", action="extend", nargs="+", default=[], help="reference files")
    against.add_argument(
        "--task", action=_Once, help="a benchmark, such as conll2014; `gec-hub data list` names them"
    )
    against.add_argument("--data-dir", action=_Once, metavar="DIR", help="your copy of the task's corpus")
    against.add_argument(
        "--lang", metavar="CODE", help="the text's language (default: told from the sources)"
    )
    reading = parser.add_argument_group("how to read the output")
    reading.add_argument("--as-is", action="store_true", help="score the lines exactly as they stand")
    reading.add_argument("--column", metavar="NAME", help="the output's column or field, by name or number")
    reading.add_argument("--retokenize", action="store_true", help="respace every line like its source")
    parser.add_argument(
        "--bootstrap",
        type=int,
        nargs="?",
        const=1000,
        default=0,
        metavar="N",
        help="add intervals and paired tests from N resamples (1000)",
    )
    parser.add_argument("--by-type", action="store_true", help="print figures by error type or category")
    parser.add_argument(
        "--categories", action=_Once, metavar="FILE", help="break down by these, one for each sentence"
    )
    parser.add_argument("--sentences", action="store_true", help="add figures for each sentence")
    output = parser.add_mutually_exclusive_group()
    add_json_option(output)
    output.add_argument("--latex", action="store_true", help="print a LaTeX table")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_common_arguments(parser)
    add_metric_flags(parser)  # This imports every metric.


def _print_json(results: Sequence[Result]) -> None:
    for result in results:
        record = result.to_dict(samples=False)
        for metric, score in result.scores.items():
            if score.samples and len(results) > 1:
                others = [other for other in results if other is not result]
                record["scores"][metric]["p"] = {o.system: paired_p(score, o.scores[metric]) for o in others}
        print_json(record)


def run(args: argparse.Namespace) -> None:
    options = given_options(args)
    if args.latex and args.sentences:
        raise InputError("--latex has no table of sentences; leave out one of --latex and --sentences")
    scorer = make_scorer(
        args.metric,
        options,
        gold=args.gold,
        sources=args.source,
        references=args.ref or None,
        task=args.task,
        data_dir=args.data_dir,
        language=args.lang,
        categories=args.categories,
        as_is=args.as_is,
        retokenize=args.retokenize,
        column=args.column,
    )
    results = score_files(scorer, args.hypotheses, args.task, args.bootstrap, args.sentences)
    by_type = bool(args.by_type or args.categories or "category" in options)
    if by_type and not any(score.by_type for result in results for score in result.scores.values()):
        raise InputError("this score has no error types to break down by; give --categories FILE")
    for note in scorer.gold.notes:
        logger.warning("%s", note)
    for result in results:
        for note in (note for note in result.notes if note not in scorer.gold.notes):
            logger.warning("%s: %s", result.system, note)
    if args.json:
        _print_json(results)
    elif args.latex:
        print_latex(results, args.task or Path(args.gold or args.source).name, by_type)
    else:
        print_results(results, by_type)
