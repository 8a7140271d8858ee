"""Score GLEU+ with the flags and result lines of JFLEG's gleu.py (--hyp) or of compute_gleu (-o)."""

import argparse
from pathlib import Path

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.formats.lines import read_lines

_Z = 1.959963984540054


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-r", "--ref", "--reference", nargs="+", required=True, help="the reference files")
    parser.add_argument("-s", "--src", "--source", help="the source sentences")
    files = parser.add_mutually_exclusive_group(required=True)
    files.add_argument("--hyp", nargs="+", help="outputs: print the mean, deviation and interval of each")
    files.add_argument("-o", "--hypothesis", nargs="+", help="outputs: print the name and mean of each")
    parser.add_argument("-n", type=int, choices=(4,), help="the n-gram order, which is officially always 4")
    parser.add_argument("--iter", type=int, choices=(500,), help="the draws, which are officially always 500")
    parser.add_argument("--sent", "-d", "--debug", action="store_true", help="print each sentence's score")
    add_json_option(parser)


def _report(mean: float, deviation: float) -> list[str]:
    return [f"{mean:f}", f"{deviation:f}", f"({mean - _Z * deviation:.3f},{mean + _Z * deviation:.3f})"]


def run(args: argparse.Namespace) -> None:
    from gec_hub.metrics import Scorer, load_gold

    scorer = Scorer(load_gold("gleu", None, args.src, args.ref, as_is=True), {"gleu": {"unit": "word"}}, True)
    systems = [(path, read_lines(path)) for path in args.hyp or args.hypothesis]
    results = scorer.score_all(systems, sentences=args.sent)
    if args.hyp and not args.json:
        print("Running GLEU...")
    for result in results:
        score = result.main
        rows = [_report(row["value"], row["std"]) for row in score.sentences]
        if args.json:
            print_json(result.to_dict())
        elif args.hyp:
            print(result.system, rows or [_report(score.value, score.details["std"])], sep="\n")
        else:
            for number, row in enumerate(rows):
                print(number, *row)
            print(Path(result.system).name, f"{score.value:f}")
