"""Write the edits between sources and their corrections as M2.

English gets ERRANT's edits and types. Chinese and Japanese get language-neutral types: M (missing),
U (unnecessary), R (replaced) and W (word order).
"""

import argparse

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.core import LANGUAGES
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.m2 import format_block, to_example


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corrections", nargs="*", metavar="HYP", help="corrected files, one for each annotator"
    )
    parser.add_argument("--source", required=True, metavar="SRC", help="the source sentences")
    parser.add_argument("--ref", action="extend", nargs="+", default=[], help="more corrected files")
    parser.add_argument("--lang", choices=LANGUAGES, help="default: told from the script")
    parser.add_argument(
        "--unit", choices=("word", "char"), help="default: char for unsegmented text, else word"
    )
    parser.add_argument("--as-is", action="store_true", help="never tokenise, nor refuse a shifted file")
    parser.add_argument("--out", help="write the M2 here, not to standard output")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    from gec_hub.metrics.annotation import annotate_files

    paths = [*args.corrections, *args.ref] or ["-"]
    blocks = annotate_files(args.source, paths, args.lang, args.unit, args.as_is)
    if args.out:
        write_atomic(args.out, "".join(map(format_block, blocks)))
    if args.json:
        for example in (to_example(block, "") for block in blocks):
            edits = [
                [dict(zip(e._fields, e[:4], strict=False)) for e in r.edits or ()] for r in example.references
            ]
            print_json({"source": example.source, "edits": edits})
    elif not args.out:
        print(end="".join(map(format_block, blocks)))
