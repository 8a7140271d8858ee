"""Combine several systems' outputs without references: vote on edits, or minimise the Bayes risk."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.cli.writing import OutputFile
from gec_hub.combination.lines import METHODS, SEARCHES, check_options, combine, read_sources
from gec_hub.core import InputError
from gec_hub.formats.lines import read_lines
from gec_hub.formats.outputs import write_output
from gec_hub.metrics.retokenize import is_raw, language_of
from gec_hub.text import language_code


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("hypotheses", nargs="*", metavar="HYP", help="each system's output, in any form that `score` takes")
    add("--model", action="append", default=[], help="a corrector to run on the sources; repeatable")
    job = parser.add_mutually_exclusive_group(required=True).add_argument
    job("--source", metavar="SRC", help="the source sentences, or an M2 file that has them")
    job("--task", help="a benchmark whose sources these are, such as conll2014")
    job("--save", metavar="DIR", help="save the vote of the models as a system, in a new folder")
    add("--data-dir", metavar="DIR", help="your copy of the task's corpus")
    add("--method", choices=METHODS, default="vote", help="default: vote")
    add("--min-votes", type=int, metavar="N", help="the systems that must make an edit (default: most)")
    add("--search", choices=SEARCHES, help="the candidates of mbr (default: outputs)")
    add("--lang", type=language_code, metavar="CODE", help="default: told from the sources")
    add("--as-is", action="store_true", help="take the lines exactly as they stand")
    add("--out", type=OutputFile, metavar="FILE", help="default: standard output")
    add_json_option(parser)


def _save(args: argparse.Namespace) -> None:
    from gec_hub import compose

    if args.hypotheses or args.out or args.search or args.as_is or args.method != "vote":
        raise InputError("--save keeps a vote of models; give it only --model, --min-votes and --lang")
    members = [(name, {"language": args.lang} if args.lang else {}) for name in args.model]
    folder = compose(members, args.save, "vote", min_votes=args.min_votes)
    if args.json:
        print_json({"folder": str(folder)})
    else:
        print(folder)


def _sources(args: argparse.Namespace) -> tuple[list[str], str | None]:
    if not args.task:
        return read_sources(args.source), args.lang
    from gec_hub.tasks import get_task

    task = get_task(args.task)
    return list(task.source_lines(args.data_dir)), args.lang or task.language


def _live(name: str, sources: Sequence[str], language: str | None) -> list[str]:
    from gec_hub import load

    corrector = load(name, language=language or language_of(sources))
    return [correction.text for correction in corrector.correct(sources, tokenized=not is_raw(sources))]


def _combine(args: argparse.Namespace) -> None:
    check_options(args.method, len(args.hypotheses) + len(args.model), args.min_votes, args.search)
    sources, language = _sources(args)
    # The published vote breaks its ties by file name.
    by_name = sorted(args.hypotheses, key=lambda path: Path(path).name)
    paths = by_name if args.method == "vote" else args.hypotheses
    lines = combine(
        sources,
        [*map(read_lines, paths), *(_live(name, sources, language) for name in args.model)],
        args.method,
        min_votes=args.min_votes,
        search=args.search,
        language=language,
        as_is=args.as_is,
        names=[*paths, *args.model],
    )
    if args.json:
        records = ({"source": old, "hypothesis": new} for old, new in zip(sources, lines, strict=True))
        lines = [json.dumps(record, ensure_ascii=False) for record in records]
    write_output(args.out or "-", (f"{line}\n" for line in lines))


def run(args: argparse.Namespace) -> None:
    (_save if args.save else _combine)(args)
