"""Correct without a learner corpus: build a comparable corpus, train a phrase-based system, and compare."""

import argparse
import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gec_hub.cli.actions import actions
from gec_hub.cli.output import print_json, print_table
from gec_hub.cli.own_files import DATA
from gec_hub.core import InputError, Result, batched, percent

if TYPE_CHECKING:
    from gec_hub.smt.benchmark import Benchmark

logger = logging.getLogger(__name__)

_TABLE_4_2 = ["conll2014", "wi_locness:ABC-halves:test", "jfleg-test"]
_CORPUS_METRICS = {"wi_locness": "errant", "jfleg": "gleu"}
_DATA_DIR = "a folder above the corpora (default: $GEC_HUB_DATA)"


def _train_arguments(add: Callable[..., Any]) -> None:
    files = {"nargs": "+", "metavar": "FILE", "default": []}
    add("--clean", required=True, help="correct text, raw or tokenised", **files)
    add("--translated", help="machine translations (default: half of the clean text, noised)", **files)
    add("--lm-text", help="more correct text, for a second language model", **files)
    add("--pairs", nargs="+", metavar="DATA", help="for --method supervised (default: noised clean text)")
    add("--tune", required=True, metavar="DATA", help=DATA)
    add("--metric", choices=["m2", "errant", "gleu"], help="to tune for (default: the data's own, or m2)")
    add("--method", choices=["forward", "backward", "supervised"], default="forward", help="default: forward")
    add("--lang", choices=["en", "zh"], help="default: that of --tune")
    add("--spelling", metavar="FOLDER", help="from `gec-hub spelling build` (default: built in, for English)")
    add("--no-spelling", dest="spelling", action="store_false", default=None, help="have no spell checker")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting, such as iterations=1")
    add("--out", required=True, metavar="DIR", help="a new folder for the system")
    add("--stages", metavar="DIR", help="finished stages, which runs can share (default: OUT.stages)")
    add("--data-dir", metavar="DIR", help=_DATA_DIR)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = actions(parser)
    add = action("comparable", _comparable, "make pseudo-learner text from translations").add_argument
    add("files", nargs="+", metavar="FILE", help="translations; with --model, foreign sentences, one a line")
    add("--out", required=True, metavar="FILE", help="the same command resumes until this is written")
    add("--lang", choices=["en", "zh"], default="en", help="of the translations (default: en)")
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
    add("--data-dir", metavar="DIR", help=_DATA_DIR)


def _label(data: str) -> str:
    return Path(data).name


def _benchmark(data: str, data_dir: str | None, metric: str | None = None) -> "Benchmark":
    from gec_hub.metrics import Gold
    from gec_hub.smt.benchmark import Benchmark
    from gec_hub.tasks import TASKS
    from gec_hub.tasks.naming import read_named

    if task := TASKS.get(data):
        return Benchmark(data, task.gold(data_dir), {metric: {}} if metric else task.metrics, task.remarks)
    metric = metric or _CORPUS_METRICS.get(data.partition(":")[0], "m2")
    examples = list(read_named(data, data_dir))
    annotated = [example for example in examples if example.references]
    if not annotated:
        raise InputError(f"{data} has no corrections; name data with sentences and their corrections")
    if left := len(examples) - len(annotated):
        logger.warning("%s: %d sentences have no correction, and are left out", data, left)
    return Benchmark(_label(data), Gold.from_examples(annotated), {metric: {}})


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
    from gec_hub.tasks.naming import read_named

    benchmark = _benchmark(args.tune, args.data_dir, args.metric)
    chosen = {"language": args.lang or benchmark.language, "method": args.method}
    settings = Settings.parse(chosen | dict(map(parse_override, args.set)))
    labels = {data: _label(data) for data in args.pairs or ()}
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
    from gec_hub.core import apply_to_tokens
    from gec_hub.formats.lines import iter_lines
    from gec_hub.smt import load
    from gec_hub.smt.comparison import take_apart

    parts: tuple[Any, Any] = take_apart(load(args.model))
    checker, corrector = parts
    for batch in batched(enumerate(map(str.split, iter_lines(args.file))), 512):
        sentences = [words for _, words in batch]
        if checker:
            sentences = list(map(apply_to_tokens, sentences, checker.correct(sentences)))
        for (number, _), found in zip(batch, corrector.nbest(sentences, args.n), strict=True):
            # Two hypotheses are one text where an edit that made no word was undone.
            for text in dict.fromkeys(texts := [" ".join(words) for words, _ in found]):
                values = found[texts.index(text)][1].tolist()
                features = dict(zip(corrector.decoder.features, values, strict=True))
                score = sum(corrector.weights[name] * value for name, value in features.items())
                if args.json:
                    print_json({"sentence": number, "text": text, "features": features, "score": score})
                else:
                    listed = " ".join(f"{name}= {value:g}" for name, value in features.items())
                    print(f"{number} ||| {text} ||| {listed} ||| {score:g}")


def _systems(given: str) -> Iterator[tuple[str, list[Callable[[], object]]]]:
    """A phrase-based system has a row for each of its iterations."""
    from gec_hub import systems
    from gec_hub.models.locate import locate, read_config
    from gec_hub.smt import MODEL_TYPE

    def load(model: str, iteration: int | None) -> object:
        return systems.load(model, iteration=iteration).system

    name, _, listed = ("", "", given) if Path(given).exists() else given.rpartition("=")
    models = [listed] if Path(listed).exists() else listed.split(",")
    name, configs = name or _label(models[0]), [read_config(locate(model)) for model in models]
    saved = [set(c.get("weights", ())) if c["model_type"] == MODEL_TYPE else set() for c in configs]
    iterations = sorted(map(int, set.intersection(*saved)))
    if len(iterations) < 2:
        yield name, [partial(load, model, None) for model in models]
        return
    for iteration in iterations:
        yield f"{name}, iteration {iteration}", [partial(load, model, iteration) for model in models]


def _figures(result: Result) -> dict[str, float]:
    details = result.main.details
    rates = {"P": details["precision"], "R": details["recall"]} if "precision" in details else {}
    return rates | {result.main.label: result.main.value}


def _compare(args: argparse.Namespace) -> None:
    from gec_hub.smt.comparison import compare

    named = [system for given in args.systems for system in _systems(given)]
    if len(dict(named)) < len(named):
        raise InputError("two systems have one name; tell them apart with NAME=MODEL")
    rows = list(compare(dict(named), [_benchmark(data, args.data_dir) for data in args.test or _TABLE_4_2]))
    if args.json:
        for row in rows:
            for result in filter(None, row.results):
                print_json(result._replace(metadata={**result.metadata, "spelling": row.spelling}).to_dict())
        return
    unedited = list(filter(None, rows[0].results))
    columns = [(index, name) for index, result in enumerate(unedited) for name in _figures(result)]
    header = [f"{n} ({unedited[i].task})" if n == unedited[i].main.label else n for i, n in columns]
    table = [
        [row.system, "yes" if row.spelling else "no"]
        + [percent(_figures(own)[name]) if (own := row.results[i]) else "-" for i, name in columns]
        for row in rows
    ]
    print_table(["System", "Spell checker", *header], table)
    for result in unedited:
        print(f"{result.task}: {result.main.signature.comparable}")
