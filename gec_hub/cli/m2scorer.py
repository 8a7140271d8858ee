"""Score as the NUS M² scorer does, with its flags and its result lines."""

import argparse

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.formats.lines import read_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("proposed_sentences", help="the system's output, one tokenised sentence a line")
    parser.add_argument("source_gold", help="the gold M2 file")
    parser.add_argument(
        "-v", "--verbose", "--very_verbose", action="store_true", help="print each sentence's counts"
    )
    parser.add_argument("--max_unchanged_words", type=int, default=2, metavar="N", help="default: 2")
    parser.add_argument("--beta", type=float, default=0.5, help="default: 0.5")
    parser.add_argument("--ignore_whitespace_casing", action="store_true")
    parser.add_argument("--release", choices=("3.2", "master"), default="3.2", help="default: 3.2")
    add_json_option(parser)


def _print_counts(tp: float, fp: float, fn: float) -> None:
    print(f"CORRECT EDITS  : {tp}\nPROPOSED EDITS : {tp + fp}\nGOLD EDITS     : {tp + fn}")


def run(args: argparse.Namespace) -> None:
    from gec_hub.metrics import Gold, Scorer

    names = ("beta", "max_unchanged_words", "ignore_whitespace_casing", "release")
    scorer = Scorer(Gold.from_m2(args.source_gold), {"m2": {n: getattr(args, n) for n in names}}, as_is=True)
    result = scorer.score(
        read_lines(args.proposed_sentences), args.proposed_sentences, sentences=args.verbose
    )
    if args.json:
        return print_json(result.to_dict())
    score = result.main
    for number, row in enumerate(score.sentences, 1):
        print(f"LINE {number}, ANNOTATOR {row['annotator']}")
        _print_counts(row["tp"], row["fp"], row["fn"])
        print()
    if args.verbose:
        _print_counts(score.details["tp"], score.details["fp"], score.details["fn"])
    print(f"Precision   : {score.details['precision']:.4f}")
    print(f"Recall      : {score.details['recall']:.4f}")
    print(f"F_{args.beta:.1f}       : {score.value:.4f}")
