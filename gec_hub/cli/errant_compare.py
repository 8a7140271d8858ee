"""Compare two M2 files as ERRANT's errant_compare does, with its flags and its tables.

ChERRANT's files are recognised, and compared as ChERRANT does.
"""

import argparse
from collections.abc import Mapping
from typing import TYPE_CHECKING

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.formats.lines import read_lines

if TYPE_CHECKING:
    from gec_hub.metrics import Gold


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-hyp", required=True, help="the hypothesis M2 file")
    parser.add_argument("-ref", required=True, help="the reference M2 file")
    parser.add_argument("-b", "--beta", type=float, default=0.5, help="default: 0.5")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each sentence's counts")
    modes = parser.add_mutually_exclusive_group()
    meanings = {"dt": "detection by token", "ds": "detection by span", "cs": "correction (the default)"}
    for mode, meaning in (meanings | {"cse": "correction and error type"}).items():
        modes.add_argument(f"-{mode}", dest="mode", action="store_const", const=mode, help=meaning)
    sizes = parser.add_mutually_exclusive_group()
    for size, meaning in {"single": "only edits of one token", "multi": "only longer edits"}.items():
        sizes.add_argument(f"-{size}", dest="size", action="store_const", const=size, help=meaning)
    parser.add_argument("-filt", nargs="+", default=[], metavar="TYPE", help="leave out these error types")
    parser.add_argument("-cat", type=int, choices=(1, 2, 3), help="print a table by this tier of error type")
    parser.add_argument("--as-is", action="store_true", help="compare even if the two files' sources differ")
    add_json_option(parser)


def _cells(figures: Mapping[str, float]) -> list[str]:
    return [str(round(figures[name], 4)) for name in ("tp", "fp", "fn", "precision", "recall", "f")]


def run(args: argparse.Namespace) -> None:
    from gec_hub.metrics import Gold

    gold = Gold.from_m2(args.ref)
    compare(args, gold, read_lines(args.hyp), unspaced=any(block.targets for block in gold.blocks))


def compare(args: argparse.Namespace, gold: "Gold", lines: list[str], unspaced: bool) -> None:
    from gec_hub.metrics import Scorer
    from gec_hub.metrics.errant.compare import MODES

    mode = args.mode or "cs"
    options = {
        "beta": args.beta,
        "mode": mode,
        "size": args.size,
        "exclude": args.filt,
        "category": args.cat or 3,
        "unspaced": unspaced,
        "retype": False,
    }
    scorer = Scorer(gold, {"errant": options}, args.as_is)
    result = scorer.score(lines, args.hyp, sentences=args.verbose)
    if args.json:
        return print_json(result.to_dict())
    score, title, f = result.main, f" {MODES[mode]} ", f"F{args.beta}"
    for number, row in enumerate(score.sentences):
        print(f"SENTENCE {number} - REF {row['annotator']} - TP/FP/FN {row['tp']} {row['fp']} {row['fn']}")
    if args.cat:
        print(f"\n{title:=^66}")
        rows = [
            ("Category", ["TP", "FP", "FN", "P", "R", f]),
            *((k, _cells(v)) for k, v in score.by_type.items()),
        ]
        for name, cells in rows:
            print(name.ljust(14), *(cell.ljust(8) for cell in cells[:-1]), cells[-1])
    print(f"\n{title:=^46}")
    print("TP", "FP", "FN", "Prec", "Rec", f, sep="\t")
    print(*_cells({**score.details, "f": score.value}), sep="\t")
    print("=" * 46 + "\n")
