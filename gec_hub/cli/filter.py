"""Filter an English-Japanese corpus into kept.tsv and dropped.tsv. Run the same command again to resume."""

import argparse

from gec_hub.cli.output import add_json_option, print_json, print_table
from gec_hub.cli.surprisal import MEASURE_HELP, MEASURES, MODEL_HELP
from gec_hub.core import InputError


def add_corpus(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus", nargs="?", default="-", help="JParaCrawl or TSV, gzipped or not (default: stdin)"
    )
    parser.add_argument("--out", required=True, metavar="DIR", help="a new folder")
    parser.add_argument(
        "--columns",
        type=lambda names: names.split(","),
        metavar="NAMES",
        help="such as en,ja,-,score,domain (default: by the header, or the number of columns)",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    rules = parser.add_argument_group("rules")
    rules.add_argument(
        "--min-score", type=float, default=0.7, metavar="X", help="the aligner's (default: 0.7)"
    )
    rules.add_argument(
        "--domains", nargs="*", metavar="DOMAIN", help="keep English from these only; alone, the paper's 14"
    )
    rules.add_argument(
        "--skip",
        nargs="+",
        action="extend",
        default=[],
        metavar="RULE",
        help="leave out any of en_period, ja_period, ja_space, score and duplicate",
    )
    fluency = parser.add_argument_group("fluency")
    for side in ("en", "ja"):
        fluency.add_argument(f"--{side}-model", metavar="MODEL", help=MODEL_HELP)
        fluency.add_argument(f"--min-{side}-fluency", type=float, metavar="X", help="in place of --drop")
    fluency.add_argument("--drop", type=float, metavar="SHARE", help="of each scored side (default: 0.1)")
    fluency.add_argument("--measure", choices=MEASURES, help=MEASURE_HELP)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    from gec_hub.filtering import PAPER_DOMAINS, Fluency, Rules, filter_corpus

    fluency, share = {}, {} if args.drop is None else {"share": args.drop}
    for side in ("en", "ja"):
        model, minimum = getattr(args, f"{side}_model"), getattr(args, f"min_{side}_fluency")
        if model:
            fluency[side] = Fluency(model, args.measure, minimum=minimum, **share)
        elif minimum is not None:
            raise InputError(f"--min-{side}-fluency needs a model; add --{side}-model")
    if (share or args.measure) and not fluency:
        raise InputError("--drop and --measure need a model; add --en-model or --ja-model")
    domains = PAPER_DOMAINS if args.domains == [] else ",".join(args.domains or ()).replace(",", " ").split()
    rules = Rules(args.min_score, tuple(domains), tuple(args.skip))
    summary = filter_corpus(args.corpus, args.out, rules, fluency, args.columns)
    if summary and args.json:
        print_json(summary)
    elif summary:
        print_table(
            ["Verdict", "Lines"], [[reason, f"{count:,}"] for reason, count in summary["counts"].items()]
        )
        for side, minimum in summary["min_fluency"].items():
            print(f"The least {side} fluency kept is {minimum:.4f}.")
