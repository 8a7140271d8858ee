"""Compare two M2 files as ChERRANT's compare_m2_for_evaluation.py does, with its flags and its tables."""

import argparse

from gec_hub.cli import errant_compare
from gec_hub.formats.m2 import format_block


def add_arguments(parser: argparse.ArgumentParser) -> None:
    errant_compare.add_arguments(parser)
    add = parser.add_argument
    add("--start", type=int, metavar="N", help="the first sentence to compare, counting from 0")
    add("--end", type=int, metavar="N", help="the sentence to stop before")
    add("--max_answer_num", type=int, metavar="N", help="keep only the first N annotators")
    add("--reference_num", type=int, metavar="N", help="only the sentences with exactly N references")


def run(args: argparse.Namespace) -> None:
    from gec_hub.metrics import Gold
    from gec_hub.metrics.cherrant.files import select

    part = slice(args.start, args.end)
    hypothesis, reference = select(args.hyp, args.ref, part, args.max_answer_num, args.reference_num)
    lines = "".join(map(format_block, hypothesis)).split("\n")
    errant_compare.compare(args, Gold.from_blocks(reference, args.ref), lines, unspaced=True)
