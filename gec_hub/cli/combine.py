"""Combine several systems' outputs without references: vote on edits, or minimise the Bayes risk."""

import argparse
import json
from pathlib import Path

from gec_hub.cli.output import add_json_option
from gec_hub.cli.writing import OutputFile
from gec_hub.combination.lines import METHODS, SEARCHES, combine, read_sources
from gec_hub.formats.lines import read_lines
from gec_hub.formats.outputs import write_output
from gec_hub.text import language_code


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("hypotheses", nargs="+", metavar="HYP", help="each system's output, in any form that `score` takes")
    sources = parser.add_mutually_exclusive_group(required=True).add_argument
    sources("--source", metavar="SRC", help="the source sentences, or an M2 file that has them")
    sources("--task", help="a benchmark whose sources these are, such as conll2014")
    add("--data-dir", metavar="DIR", help="your copy of the task's corpus")
    add("--method", choices=METHODS, default="vote", help="default: vote")
    add("--min-votes", type=int, metavar="N", help="the systems that must make an edit (default: most)")
    add("--search", choices=SEARCHES, help="the candidates of mbr (default: outputs)")
    add("--lang", type=language_code, metavar="CODE", help="default: told from the sources")
    add("--as-is", action="store_true", help="take the lines exactly as they stand")
    add("--out", type=OutputFile, default="-", metavar="FILE", help="default: standard output")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    if args.task:
        from gec_hub.tasks import get_task

        task = get_task(args.task)
        sources, language = task.source_lines(args.data_dir), args.lang or task.language
    else:
        sources, language = read_sources(args.source), args.lang
    # The published vote breaks its ties by file name.
    by_name = sorted(args.hypotheses, key=lambda path: Path(path).name)
    paths = by_name if args.method == "vote" else args.hypotheses
    lines = combine(
        sources,
        list(map(read_lines, paths)),
        args.method,
        min_votes=args.min_votes,
        search=args.search,
        language=language,
        as_is=args.as_is,
        names=paths,
    )
    if args.json:
        records = ({"source": old, "hypothesis": new} for old, new in zip(sources, lines, strict=True))
        lines = [json.dumps(record, ensure_ascii=False) for record in records]
    write_output(args.out, (f"{line}\n" for line in lines))
