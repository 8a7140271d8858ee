"""Correct documents. Only prose changes: code, addresses, markup and every other byte are kept."""

import argparse

from gec_hub.cli import proofreading

FAILURE_STATUS = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    proofreading.add_arguments(
        parser, ["text", "diff", "list", "json", "m2"], "text, or a diff for several files"
    )
    parser.add_argument("-i", "--in-place", action="store_true", help="replace each file with its correction")


def run(args: argparse.Namespace) -> int:
    several = "list" if args.in_place else "diff"
    one = "list" if args.in_place or args.check else "text"
    return proofreading.run(args, one, several, detect=False, in_place=args.in_place)
