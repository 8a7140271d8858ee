"""Extract and classify edits as ERRANT's errant_parallel does, with its flags and its M2."""

import argparse
import logging

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.cli.writing import OutputFile
from gec_hub.formats.lines import read_lines
from gec_hub.formats.m2 import format_block
from gec_hub.formats.outputs import write_output

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-orig", required=True, help="the source sentences")
    parser.add_argument("-cor", required=True, nargs="+", help="corrected files, one for each annotator")
    parser.add_argument("-out", type=OutputFile, required=True, help="the M2 file to write")
    parser.add_argument("-tok", action="store_true", help="tokenise with spaCy first")
    parser.add_argument("-lev", action="store_true", help="align by plain Levenshtein distance")
    parser.add_argument("-merge", choices=("rules", "all-split", "all-merge", "all-equal"), default="rules")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    from gec_hub.metrics.annotation import annotate_as_errant, unwritable

    files = [(path, read_lines(path)) for path in args.cor]
    blocks = annotate_as_errant(read_lines(args.orig), files, args.tok, args.lev, args.merge)
    if problem := unwritable(blocks, args.cor):
        logger.warning("%s", problem)
    write_output(args.out, map(format_block, blocks))
    if args.json:
        print_json({"out": args.out, "sentences": len(blocks)})
