"""Write the edits between sources and their corrections as M2.

English gets ERRANT's edits and types. Other languages get neutral types: M (missing),
U (unnecessary), R (replaced) and W (word order).
"""

import argparse

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.cli.writing import OutputFile
from gec_hub.formats.m2 import format_block, to_example
from gec_hub.formats.outputs import write_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corrections", nargs="*", metavar="HYP", help="corrected files, one for each annotator"
    )
    parser.add_argument("--source", required=True, metavar="SRC", help="the source sentences")
    parser.add_argument("--ref", action="extend", nargs="+", default=[], help="more corrected files")
    parser.add_argument("--lang", metavar="CODE", help="the text's language (default: told from the sources)")
    parser.add_argument(
        "--unit", choices=("word", "char"), help="default: char for unsegmented text, else word"
    )
    parser.add_argument("--as-is", action="store_true", help="take the lines exactly as they stand")
    parser.add_argument("--out", type=OutputFile, help="write the M2 here, not to standard output")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    from gec_hub.metrics.annotation import annotate_files, unwritable

    paths = [*args.corrections, *args.ref] or ["-"]
    blocks = annotate_files(args.source, paths, args.lang, args.unit, args.as_is)
    if (args.out or not args.json) and (problem := unwritable(blocks, paths)):
        raise problem
    if args.out:
        write_output(args.out, map(format_block, blocks))
    if args.json:
        for example in (to_example(block, "") for block in blocks):
            edits = [
                [dict(zip(e._fields, e[:4], strict=False)) for e in r.edits or ()] for r in example.references
            ]
            print_json({"source": example.source, "edits": edits})
    elif not args.out:
        print(end="".join(map(format_block, blocks)))
