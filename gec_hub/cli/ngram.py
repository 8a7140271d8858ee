"""Build and compare n-gram error detectors for Chinese. Run one with `gec-hub detect --model DIR`."""

import argparse
from collections.abc import Sequence
from typing import Any

from gec_hub.cli.actions import actions
from gec_hub.cli.output import print_json
from gec_hub.cli.own_files import DATA
from gec_hub.cli.result_tables import print_tables
from gec_hub.core import Result
from gec_hub.formats.lines import iter_lines

_LABELLED = f"right and wrong sentences: {DATA}"


def _add_sources(parser: argparse.ArgumentParser) -> None:
    files: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "FILE"}
    parser.add_argument("--corpus", **files, help="clean raw text, in either script")
    parser.add_argument(
        "--essays", metavar="DATA", help="also count the corrected side of this training data"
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
    build.add_argument("--dev", metavar="DATA", help=_LABELLED)
    build.add_argument("--test", metavar="DATA", help="test data, whose sentences are kept out of the counts")
    build.add_argument("--variants", **variants, help="from 1 to 9 (default: all that the inputs allow)")
    build.add_argument(
        "--rule", choices=["unseen", "smoothed", "length"], help="default: the best on --dev, or unseen"
    )
    build.add_argument("--votes", type=int, help="flag when this many variants do, instead of searching")
    build.add_argument("--goal", choices=["accuracy", "f1"], default="accuracy", help="default: accuracy")

    compare = action("compare", _compare, "score each variant and the chosen ensembles on test data")
    compare.add_argument("model", help="a folder from `gec-hub ngram build`")
    compare.add_argument("--test", required=True, metavar="DATA", help=_LABELLED)
    compare.add_argument("--beside", action="append", default=[], metavar="MODEL", help="any other detector")

    curve = action("curve", _curve, "show accuracy against corpus size")
    _add_sources(curve)
    curve.add_argument("--dev", required=True, metavar="DATA", help=_LABELLED)
    curve.add_argument("--test", required=True, metavar="DATA", help=_LABELLED)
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
    from gec_hub.ngram_detection import build, open_labelled

    dev = open_labelled(args.dev, "validation", args.data_dir) if args.dev else None
    test = open_labelled(args.test, "test", args.data_dir) if args.test else None
    options = {name: getattr(args, name) for name in ("variants", "rule", "votes", "goal")}
    detector = build(_sources(args), args.out, dev, test, **options)
    if args.json:
        print_json(
            {"out": args.out, "variants": detector.variants, "rule": detector.rule}
            | detector.ensemble._asdict()
        )
    else:
        print(f"{args.out}: the rule is {detector.rule}, and a flag takes {detector.ensemble}")


def _row_name(result: Result) -> str:
    size = result.metadata["characters"]
    return ", ".join(filter(None, [size and f"{size:,} characters", result.metadata["rule"], result.system]))


def _print(args: argparse.Namespace, results: Sequence[Result]) -> None:
    from gec_hub.evaluation.comparison import compare

    if not args.json:
        return print_tables(
            [compare([each._replace(system=_row_name(each)) for each in results], details=True)]
        )
    for result in results:
        print_json(result.to_dict())


def _compare(args: argparse.Namespace) -> None:
    from gec_hub.evaluation import evaluate
    from gec_hub.ngram_detection import load, open_labelled
    from gec_hub.ngram_detection.ablation import parts

    detector, test = load(args.model), open_labelled(args.test, "test", args.data_dir)
    others = evaluate({name: name for name in args.beside}, [test])
    unruled = [each._replace(metadata={**each.metadata, "rule": "", "characters": None}) for each in others]
    _print(args, [*parts(detector, test), *unruled])


def _curve(args: argparse.Namespace) -> None:
    from gec_hub.ngram_detection import open_labelled
    from gec_hub.ngram_detection.ablation import curve

    dev, test = (
        open_labelled(args.dev, "validation", args.data_dir),
        open_labelled(args.test, "test", args.data_dir),
    )
    _print(args, list(curve(_sources(args), dev, test, args.variants)))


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
