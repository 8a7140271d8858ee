"""Build and compare n-gram error detectors for Chinese. Run one with `gec-hub detect --model DIR`."""

import argparse
from collections.abc import Iterable
from typing import Any

from gec_hub.cli.actions import actions
from gec_hub.cli.output import print_json, print_table
from gec_hub.core import percent
from gec_hub.formats.lines import iter_lines

_FIGURES = {"FPR": "false_positive_rate", "Acc": "accuracy", "P": "precision", "R": "recall", "F1": "f1"}
_PAIRS = "a corpus such as tocfl, or a file of wrong sentences and their corrections"


def _add_sources(parser: argparse.ArgumentParser) -> None:
    files: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "FILE"}
    parser.add_argument("--corpus", **files, help="clean raw text, in either script")
    parser.add_argument(
        "--essays", metavar="PAIRS", help="also count the corrected side of this training data"
    )
    parser.add_argument("--added", **files, help="more clean text, for variants 2 and 6")
    parser.add_argument("--small-dictionary", metavar="FILE", help="a jieba dictionary, for variants 1 to 4")
    parser.add_argument("--large-dictionary", metavar="FILE", help="for variants 5 to 8 (default: jieba's)")
    parser.add_argument("--thesaurus", metavar="FILE", help="Cilin, for variants 3 and 7")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = actions(parser)
    variants: dict[str, Any] = {"nargs": "+", "type": int, "metavar": "N"}

    build = action("build", _build, "count the corpora, and choose an ensemble on development data")
    _add_sources(build)
    build.add_argument("--out", required=True, metavar="DIR", help="a new folder for the detector")
    build.add_argument("--dev", metavar="PAIRS", help=_PAIRS)
    build.add_argument("--variants", **variants, help="from 1 to 9 (default: all that the inputs allow)")
    build.add_argument(
        "--rule", choices=["unseen", "smoothed"], help="default: the better on --dev, or unseen"
    )
    build.add_argument("--votes", type=int, help="flag when this many variants do, instead of searching")
    build.add_argument("--goal", choices=["accuracy", "f1"], default="accuracy", help="default: accuracy")

    compare = action("compare", _compare, "score each variant and the chosen ensembles on test data")
    compare.add_argument("model", help="a folder from `gec-hub ngram build`")
    compare.add_argument("--test", required=True, metavar="PAIRS", help=_PAIRS)
    compare.add_argument("--beside", action="append", default=[], metavar="MODEL", help="any other detector")

    curve = action("curve", _curve, "show accuracy against corpus size")
    _add_sources(curve)
    curve.add_argument("--dev", required=True, metavar="PAIRS", help=_PAIRS)
    curve.add_argument("--test", required=True, metavar="PAIRS", help=_PAIRS)
    curve.add_argument("--variants", **variants, default=[5, 9], help="default: 5 9")

    for command in (build, compare, curve):
        command.add_argument("--data-dir", metavar="DIR", help="where a named corpus is")

    explain = action("explain", _explain, "show each n-gram of a sentence with its count")
    explain.add_argument("model", help="a folder from `gec-hub ngram build`")
    explain.add_argument("text", nargs="?", default="-", help="raw Chinese text (default: stdin)")
    explain.add_argument("--variants", **variants, help="default: the members of the saved ensemble")


def _sources(args: argparse.Namespace) -> Any:
    from gec_hub.ngram_detection import Sources, corrected_side

    essays = list(corrected_side(args.essays, args.data_dir)) if args.essays else []
    return Sources(
        args.corpus, essays, args.added, args.small_dictionary, args.large_dictionary, args.thesaurus
    )


def _build(args: argparse.Namespace) -> None:
    from gec_hub.ngram_detection import build, read_labelled

    dev = read_labelled(args.dev, "validation", args.data_dir) if args.dev else None
    options = {name: getattr(args, name) for name in ("variants", "rule", "votes", "goal")}
    detector = build(_sources(args), args.out, dev, **options)
    if args.json:
        print_json(
            {"out": args.out, "variants": detector.variants, "rule": detector.rule}
            | detector.ensemble._asdict()
        )
    else:
        print(f"{args.out}: the rule is {detector.rule}, and a flag takes {detector.ensemble}")


def _print_rows(args: argparse.Namespace, rows: Iterable[Any], sized: bool) -> None:
    table = []
    for rule, characters, result in rows:
        if args.json:
            print_json(result._replace(metadata={"rule": rule, "characters": characters}).to_dict())
        figures = [percent(result.main.details[name]) for name in _FIGURES.values()]
        table.append([*([f"{characters:,}"] if sized else []), rule, result.system, *figures])
    if not args.json:
        print_table([*["Characters"] * sized, "Rule", "Detector", *_FIGURES], table)
        print(result.main.signature)


def _compare(args: argparse.Namespace) -> None:
    from gec_hub import systems
    from gec_hub.ngram_detection import load, read_labelled
    from gec_hub.ngram_detection.comparison import compare
    from gec_hub.text import get_language

    detector, test, others = load(args.model), read_labelled(args.test, "test", args.data_dir), {}
    for name in args.beside:
        other = systems.load(name)
        lines = [" ".join(get_language("zh").split(text, other.unit)) for text in test.sentences]
        others[name] = [bool(found.edits) for found in other.detect(lines, tokenized=True)]
    _print_rows(args, compare(detector, test, others), sized=False)


def _curve(args: argparse.Namespace) -> None:
    from gec_hub.ngram_detection import read_labelled
    from gec_hub.ngram_detection.comparison import curve

    dev, test = (
        read_labelled(args.dev, "validation", args.data_dir),
        read_labelled(args.test, "test", args.data_dir),
    )
    _print_rows(args, curve(_sources(args), dev, test, args.variants), sized=True)


def _explain(args: argparse.Namespace) -> None:
    from gec_hub.lm.encoder import sentences_of
    from gec_hub.ngram_detection import load

    detector = load(args.model, members=args.variants)
    for sentence in sentences_of(iter_lines(args.text), "zh"):
        found = detector.explain(sentence)
        flagged = sum(vote for vote, _ in found.values()) >= detector.ensemble.votes
        if args.json:
            variants = {
                number: {"flagged": vote, "ngrams": [ngram._asdict() for ngram in ngrams]}
                for number, (vote, ngrams) in found.items()
            }
            print_json({"sentence": sentence, "flagged": flagged, "variants": variants})
            continue
        print(f"{'flagged' if flagged else 'passed'}  {sentence}")
        for number, (vote, ngrams) in found.items():
            counts = " ".join(f"({','.join(ngram.words)}):{ngram.count}" for ngram in ngrams)
            print(f"  {number} {'x' if vote else ' '} {counts}")
