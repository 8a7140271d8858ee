"""Mark the errors in documents, with a detector or with what a corrector would change."""

import argparse

from gec_hub.cli import proofreading

FAILURE_STATUS = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    default = "marked text, labels with --tokenized, or a list for several files"
    proofreading.add_arguments(parser, ["marked", "list", "json", "m2", "labels"], default)


def run(args: argparse.Namespace) -> int:
    one = "labels" if args.tokenized else "list" if args.check else "marked"
    return proofreading.run(args, one, "list", detect=True, in_place=False)
