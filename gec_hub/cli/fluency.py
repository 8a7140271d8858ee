"""Study how surprisal relates to length, to the adequacy of a translation, and to human ratings."""

import argparse
from pathlib import Path

from gec_hub.cli.actions import actions
from gec_hub.cli.filter import add_corpus
from gec_hub.cli.output import print_json, print_table
from gec_hub.cli.surprisal import MEASURES, MODEL_HELP

_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = actions(parser)
    study = action("study", _study, "score an English-Japanese corpus, and write rating sheets and a report")
    add_corpus(study)
    study.add_argument("--en-model", required=True, metavar="MODEL", help=MODEL_HELP)
    study.add_argument("--ja-model", required=True, metavar="MODEL", help=MODEL_HELP)
    bleu = study.add_mutually_exclusive_group()
    bleu.add_argument("--translator", metavar="MODEL", help="for BLEU, such as Helsinki-NLP/opus-mt-ja-en")
    bleu.add_argument(
        "--translations", metavar="FILE", help="for BLEU: the Japanese side in English, by line"
    )
    study.add_argument(
        "--language-codes",
        nargs=2,
        metavar=("JA", "EN"),
        help="a multilingual translator's: jpn_Jpan eng_Latn",
    )
    study.add_argument(
        "--embedder", nargs="?", const=_EMBEDDER, metavar="MODEL", help=f"for similarity; alone, {_EMBEDDER}"
    )
    study.add_argument(
        "--measure", choices=MEASURES, default="surprisal", help="ranks the sets (default: surprisal)"
    )
    study.add_argument("--sample", type=int, metavar="N", help="use a seeded sample of the pairs")
    study.add_argument("--set-size", type=int, default=100, metavar="N", help="default: 100")
    study.add_argument("--raters", type=int, default=3, metavar="N", help="sheets to write (default: 3)")

    report = action("report", _report, "write a study's report again, with the raters' filled sheets")
    report.add_argument("out", metavar="study", help="a folder from `gec-hub fluency study`")
    report.add_argument("sheets", nargs="+", help="one for each rater")

    compare = action("compare", _compare, "compare each measure with human ratings")
    compare.add_argument("ratings", help="GUG, JCoLA, or a table with the columns sentence and rating")
    compare.add_argument("--model", required=True, help=MODEL_HELP)
    compare.add_argument("--split", help="only the rows of this split, such as GUG's train")


def _study(args: argparse.Namespace) -> None:
    from gec_hub.filtering.study import Design, create_study

    create_study(args.corpus, args.out, Design(**{field: getattr(args, field) for field in Design._fields}))
    _report(args)


def _report(args: argparse.Namespace) -> None:
    from gec_hub.filtering.report import write_report

    results = write_report(args.out, getattr(args, "sheets", ()))
    if args.json:
        print_json(results)
    else:
        print(Path(args.out, "report.html"))


def _compare(args: argparse.Namespace) -> None:
    from gec_hub.filtering.ratings import compare_measures, read_ratings
    from gec_hub.lm import load

    rated = read_ratings(args.ratings, args.split)
    table = []
    for row in compare_measures(load(args.model), *rated):
        if args.json:
            print_json(row)
        figures = ["-" if row[name] is None else f"{row[name]:.3f}" for name in ("spearman", "length_r")]
        table.append([row["measure"] + " (default)" * row["default"], f"{row['sentences']:,}", *figures])
    if not args.json:
        print_table(["Measure", "Sentences", "Spearman", "r with length"], table)
