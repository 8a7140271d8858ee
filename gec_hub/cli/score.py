"""Score system outputs against a gold file, references or a named task, and rank them."""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.core import InputError, Result
from gec_hub.formats.lines import read_lines

if TYPE_CHECKING:
    from gec_hub.metrics import Scorer

logger = logging.getLogger(__name__)

_METRIC_OPTIONS: dict[str, dict[str, Any]] = {
    "beta": {"type": float, "help": "the weight of recall in F (default: 0.5; 1 for char_f)"},
    "release": {"choices": ("3.2", "master"), "help": "m2: the official scorer's release (default: 3.2)"},
    "max_unchanged_words": {"type": int, "metavar": "N", "help": "m2: kept words in one edit (default: 2)"},
    "ignore_whitespace_casing": {"action": "store_true", "help": "m2: ignore edits of spacing and case"},
    "mode": {"choices": ("cs", "cse", "ds", "dt"), "help": "errant: what must match (default: cs)"},
    "size": {"choices": ("single", "multi"), "help": "errant: only edits of one token, or only longer ones"},
    "exclude": {"action": "append", "metavar": "TYPE", "help": "errant: leave out this error type"},
    "category": {"type": int, "choices": (1, 2, 3), "help": "errant: the tier for --by-type (default: 3)"},
    "unit": {"choices": ("word", "char"), "help": "gleu: count words or characters"},
    "nfkc": {"action": "store_true", "help": "gleu: normalise with NFKC first"},
    "level": {"choices": ("detection", "identification", "position"), "help": "cged: the level that ranks"},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("hypotheses", nargs="*", default=["-"], metavar="HYP", help="one sentence a line")
    parser.add_argument(
        "--metric",
        action="extend",
        type=lambda names: names.split(","),
        default=[],
        help="m2, errant, gleu, char_f, detection, sentence_detection or cged; may be repeated "
        "(default: the task's; m2 with --gold; gleu with --ref)",
    )
    against = parser.add_argument_group("what to score against")
    against.add_argument("--gold", help="an M2 file; for detection, also a label or CGED truth file")
    against.add_argument("--source", metavar="SRC", help="the source sentences, with --ref")
    against.add_argument("--ref", action="extend", nargs="+", default=[], help="reference files")
    against.add_argument("--task", help="a benchmark, such as conll2014; `gec-hub data list` names them")
    against.add_argument("--data-dir", metavar="DIR", help="your copy of the task's corpus")
    parser.add_argument("--as-is", action="store_true", help="never retokenise, nor refuse a shifted file")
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
    parser.add_argument("--categories", metavar="FILE", help="char_f, detection: each sentence's category")
    parser.add_argument("--sentences", action="store_true", help="add figures for each sentence")
    output = parser.add_mutually_exclusive_group()
    add_json_option(output)
    output.add_argument("--latex", action="store_true", help="print a LaTeX table")
    options = parser.add_argument_group("metric options")
    for name, settings in _METRIC_OPTIONS.items():
        options.add_argument(f"--{name.replace('_', '-')}", default=None, **settings)


def _scorer(args: argparse.Namespace) -> "Scorer":
    from gec_hub.metrics import Scorer, load_gold
    from gec_hub.metrics.scorer import default_metric, share_options

    options = {name: value for name in _METRIC_OPTIONS if (value := getattr(args, name)) is not None}
    if args.task:
        from gec_hub.tasks.scoring import task_scorer

        if args.gold or args.ref or args.source:
            raise InputError("a task has its own gold; leave out --gold, --source and --ref")
        return task_scorer(args.task, args.data_dir, args.metric, options, args.as_is)
    names = args.metric or [default_metric(args.gold)]
    gold = load_gold(names[0], args.gold, args.source, args.ref, args.as_is)
    return Scorer(gold, share_options({name: {} for name in names}, options), args.as_is)


def _print_json(results: Sequence[Result]) -> None:
    from gec_hub.metrics import paired_p

    for result in results:
        record = result.to_dict(samples=False)
        for metric, score in result.scores.items():
            if score.samples and len(results) > 1:
                others = [other for other in results if other is not result]
                record["scores"][metric]["p"] = {o.system: paired_p(score, o.scores[metric]) for o in others}
        print_json(record)


def run(args: argparse.Namespace) -> None:
    from gec_hub.cli.score_tables import print_latex, print_results
    from gec_hub.metrics.hypothesis import without_blank_end

    scorer, paths = _scorer(args), args.hypotheses
    if args.categories:
        scorer.gold.categorise(without_blank_end(read_lines(args.categories)))
    results = scorer.score_all([(path, read_lines(path)) for path in paths], args.bootstrap, args.sentences)
    names = [Path(path).name for path in paths]
    names = names if len(set(names)) == len(names) else paths
    results = [
        result._replace(system=name, task=args.task) for result, name in zip(results, names, strict=True)
    ]
    for result in results:
        for note in result.notes:
            logger.warning("%s: %s", result.system, note)
    if args.json:
        _print_json(results)
    elif args.latex:
        print_latex(results, args.task or Path(args.gold or args.source).name)
    else:
        print_results(results, args.by_type)
