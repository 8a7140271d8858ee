"""Make evaluate.load("gec_m2") and the other metrics work from any folder, offline too."""

import argparse

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.hub.evaluate_registry import register


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    for name, path in register().items():
        if args.json:
            print_json({"name": name, "path": str(path)})
        else:
            print(f'evaluate.load("{name}")')
