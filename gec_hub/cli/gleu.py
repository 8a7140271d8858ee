"""Score GLEU+ with the flags and result lines of JFLEG's gleu.py (--hyp) or of compute_gleu (-o)."""

import argparse
import logging
import sys
from pathlib import Path

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.core import Result
from gec_hub.formats.lines import read_lines
from gec_hub.metrics import Scorer, load_gold
from gec_hub.metrics.gleu import ITERATIONS, ORDER

_Z = 1.959963984540054

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-r", "--ref", "--reference", nargs="+", required=True, help="the reference files")
    parser.add_argument("-s", "--src", "--source", help="the source sentences")
    files = parser.add_mutually_exclusive_group(required=True)
    files.add_argument("--hyp", nargs="+", help="outputs: print the mean, deviation and interval of each")
    files.add_argument("-o", "--hypothesis", nargs="+", help="outputs: print the name and mean of each")
    parser.add_argument("-n", type=int, default=ORDER, help=f"the longest n-gram (officially {ORDER})")
    parser.add_argument("--iter", type=int, default=ITERATIONS, help=f"the draws (officially {ITERATIONS})")
    parser.add_argument("--sent", action="store_true", help="print each sentence's score")
    parser.add_argument("-d", "--debug", action="store_true", help="print tables by sentence and overall")
    add_json_option(parser)


def _report(mean: float, deviation: float) -> list[str]:
    return [f"{mean:f}", f"{deviation:f}", f"({mean - _Z * deviation:.3f},{mean + _Z * deviation:.3f})"]


def _print_result(result: Result, args: argparse.Namespace) -> None:
    score = result.main
    rows = [_report(row["value"], row["std"]) for row in score.sentences]
    overall = _report(score.value, score.details["std"])
    if args.hyp:
        print(result.system)
    if args.debug or (args.sent and not args.hyp):
        print("\n===== Sentence-level scores =====\nSID Mean Stdev 95%CI GLEU")
        for number, row in enumerate(rows):
            print(number, *row)
        print("\n==== Overall score =====\nMean Stdev 95%CI GLEU")
        print(*overall)
    elif not args.hyp:
        print(Path(result.system).name, overall[0])
    elif len(args.ref) == 1 and not rows:
        print("There is one reference, so no confidence interval is computed.", overall[0], sep="\n")
    else:
        print(rows or [overall])


def run(args: argparse.Namespace) -> None:
    options = {"unit": "word", "order": args.n, "iterations": args.iter}
    scorer = Scorer(load_gold("gleu", None, args.src, args.ref, as_is=True), {"gleu": options}, as_is=True)
    systems = [(path, read_lines(path)) for path in args.hyp or args.hypothesis]
    if args.hyp:
        print("Running GLEU...", file=sys.stderr)
    if args.n != ORDER:
        logger.warning(
            "The official scripts count correctly only with -n %d, and may differ from this", ORDER
        )
    for result in scorer.score_all(systems, sentences=args.sent or args.debug):
        if args.json:
            print_json(result.to_dict())
        else:
            _print_result(result, args)
