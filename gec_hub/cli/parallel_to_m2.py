"""Extract Chinese edits as ChERRANT's parallel_to_m2.py does, with its flags and its M2."""

import argparse

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.cli.writing import OutputFile
from gec_hub.formats.outputs import write_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-f", "--file", required=True, help="lines of an id, a source and its corrections, between tabs")
    add("-o", "--output", required=True, type=OutputFile, help="the M2 file to write")
    add("-g", "--granularity", choices=("char",), default="char", help="there is no word level here")
    add("-s", "--multi_cheapest_strategy", choices=("all", "first"), default="all", help="alignments to keep")
    add("--no_simplified", action="store_true", help="do not convert the corrections to simplified script")
    for flags in (("-b", "--batch_size"), ("-d", "--device"), ("-w", "--worker_num")):
        add(
            *flags,
            type=int,
            metavar="N",
            help="accepted for scripts that give it; it never changes the edits",
        )
    add("--data-dir", metavar="DIR", help="a folder above ChERRANT's two tables (default: download them)")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    from gec_hub.metrics.cherrant.extraction import Extractor
    from gec_hub.metrics.cherrant.files import parallel_to_m2

    extractor = Extractor(args.data_dir, not args.no_simplified, args.multi_cheapest_strategy == "first")
    blocks = parallel_to_m2(args.file, extractor)
    write_output(args.output, blocks)
    if args.json:
        print_json({"out": args.output, "sentences": len(blocks)})
