"""Correct without a learner corpus: build a comparable corpus, train a phrase-based system, and compare."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gec_hub.cli.actions import actions
from gec_hub.cli.evaluate import DATA_DIR, named_systems
from gec_hub.cli.output import print_json, print_table
from gec_hub.cli.own_files import DATA
from gec_hub.cli.result_tables import print_tables
from gec_hub.cli.writing import OutputFile
from gec_hub.core import InputError, percent
from gec_hub.text import language_code

_TABLE_4_2 = ["conll2014", "wi_locness:ABC-halves:test", "jfleg-test"]


def _train_arguments(add: Callable[..., Any]) -> None:
    files = {"nargs": "+", "metavar": "FILE", "default": []}
    add("--clean", required=True, help="correct text, raw or tokenised", **files)
    add("--translated", help="machine translations (default: half of the clean text, noised)", **files)
    add("--lm-text", help="more correct text, for a second language model", **files)
    add("--pairs", nargs="+", metavar="DATA", help="for --method supervised (default: noised clean text)")
    add("--tune", required=True, metavar="DATA", help=DATA)
    add("--metric", choices=["m2", "errant", "gleu"], help="to tune for (default: the data's own, or m2)")
    add("--method", choices=["forward", "backward", "supervised"], default="forward", help="default: forward")
    add("--lang", type=language_code, metavar="CODE", help="default: that of --tune")
    add("--spelling", metavar="FOLDER", help="from `gec-hub spelling build` (default: built in, for English)")
    add("--no-spelling", dest="spelling", action="store_false", default=None, help="have no spell checker")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting, such as iterations=1")
    add("--out", required=True, metavar="DIR", help="a new folder for the system")
    add("--stages", metavar="DIR", help="finished stages, which runs can share (default: OUT.stages)")
    add("--data-dir", metavar="DIR", help=DATA_DIR)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = actions(parser)
    add = action("comparable", _comparable, "make pseudo-learner text from translations").add_argument
    add("files", nargs="+", metavar="FILE", help="translations; with --model, foreign sentences, one a line")
    add(
        "--out",
        required=True,
        type=OutputFile,
        metavar="FILE",
        help="the same command resumes until this is written",
    )
    add("--lang", type=language_code, metavar="CODE", default="en", help="of the translations (default: en)")
    add("--model", help="a translation model's folder or Hub id, such as Helsinki-NLP/opus-mt-fi-en")
    add("--codes", nargs=2, metavar=("FROM", "TO"), help="for a multilingual model, as in fin_Latn eng_Latn")

    _train_arguments(
        action("train", _train, "train a phrase-based system, or resume its training").add_argument
    )

    add = action("nbest", _nbest, "print n-best lists with their features, as Moses does").add_argument
    add("model", metavar="DIR")
    add("file", nargs="?", default="-", help="one tokenised sentence a line (default: standard input)")
    add("-n", type=int, default=10, help="the most entries for a sentence (default: 10)")

    add = action("compare", _compare, "score systems with and without the spell checker").add_argument
    add("systems", nargs="*", metavar="[NAME=]MODEL[,MODEL...]", help="one model, or one for each test set")
    add("--test", action="append", metavar="DATA", help=f"{DATA} (default: {', '.join(_TABLE_4_2)})")
    add("--data-dir", metavar="DIR", help=DATA_DIR)


def _comparable(args: argparse.Namespace) -> None:
    from gec_hub.smt.comparable import make_comparable

    if args.codes and not args.model:
        raise InputError("--codes are for a translation model; name one with --model")
    count = make_comparable(args.files, args.out, args.lang, args.model, args.codes or (None, None))
    print_json({"out": args.out, "sentences": count}) if args.json else print(
        f"{args.out}: {count:,} sentences"
    )


def _train(args: argparse.Namespace) -> None:
    from gec_hub.formats.yaml_files import parse_override
    from gec_hub.smt.settings import Settings
    from gec_hub.smt.training import Texts, train
    from gec_hub.tasks.naming import open_benchmark, read_named, short_name

    benchmark = open_benchmark(args.tune, args.data_dir, [args.metric] if args.metric else [])
    chosen = {"language": args.lang or benchmark.language.code, "method": args.method}
    settings = Settings.parse(chosen | dict(map(parse_override, args.set)))
    labels = {data: short_name(data) for data in args.pairs or ()}
    if len(set(labels.values())) < len(labels):
        labels = {data: f"{label} ({number})" for number, (data, label) in enumerate(labels.items(), 1)}
    pairs = {label: read_named(data, args.data_dir) for data, label in labels.items()}
    texts = Texts(args.clean, args.translated, args.lm_text, pairs)
    results = train(texts, benchmark, args.out, settings, args.spelling, args.stages)
    if args.json:
        for result in results:
            print_json(result.to_dict())
    else:
        rows = [[r.metadata["iteration"], r.task, r.main.label, percent(r.main.value)] for r in results]
        print_table(["Iteration", "Tuned on", "Metric", "Score"], rows)


def _nbest(args: argparse.Namespace) -> None:
    from gec_hub.formats.lines import iter_lines
    from gec_hub.smt.nbest import nbest

    for entry in nbest(args.model, iter_lines(args.file), args.n):
        if args.json:
            print_json(entry._asdict())
        else:
            listed = " ".join(f"{name}= {value:g}" for name, value in entry.features.items())
            print(f"{entry.sentence} ||| {entry.text} ||| {listed} ||| {entry.score:g}")


def _compare(args: argparse.Namespace) -> None:
    from gec_hub.evaluation.comparison import compare
    from gec_hub.evaluation.spelling import SPELL_CHECKER, with_and_without_spelling
    from gec_hub.tasks.naming import open_benchmark

    named = named_systems(args.systems)
    models = {
        name: [listed] if Path(listed).exists() else listed.split(",") for name, listed in named.items()
    }
    benchmarks = [open_benchmark(data, args.data_dir) for data in args.test or _TABLE_4_2]
    rows = []
    for result in with_and_without_spelling(models, benchmarks):
        if args.json:
            print_json(result.to_dict())
        after = result.metadata["spelling"] and result.system != SPELL_CHECKER
        rows.append(result._replace(system=f"{result.system}, after spelling") if after else result)
    if not args.json:
        print_tables([compare(rows, details=True)])
