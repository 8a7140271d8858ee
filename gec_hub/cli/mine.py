"""`gec-hub data mine`."""

import argparse
import json
import logging

from gec_hub.cli.writing import OutputFile
from gec_hub.formats.outputs import write_output
from gec_hub.text import language_code

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("repo", help="a Git clone, or a folder in one")
    add("--lang", required=True, type=language_code, metavar="CODE", help="the language of its documents")
    add(
        "--out",
        type=OutputFile,
        default=OutputFile("-"),
        help="for the pairs, as JSON Lines (default: standard output)",
    )
    add("--clean", type=OutputFile, metavar="FILE", help="also write the published sentences, one a line")
    add("--revision", default="HEAD", help="the commit at which history ends (default: HEAD)")


def run(args: argparse.Namespace) -> None:
    from gec_hub.mining import mine

    fixes, published = mine(args.repo, args.lang, args.revision)
    write_output(args.out, (json.dumps(fix._asdict(), ensure_ascii=False) + "\n" for fix in fixes))
    if args.clean:
        write_output(args.clean, (f"{sentence}\n" for sentence in published))
    unsaved = "" if args.clean else ", which --clean FILE saves"
    logger.info(f"{len(fixes):,} pairs; {len(published):,} published sentences{unsaved}")
