"""What `correct` and `detect` share."""

import argparse
import logging
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from gec_hub.core import LANGUAGES, GecError, InputError, Language, is_launch
from gec_hub.formats.lines import read_lines

if TYPE_CHECKING:
    from gec_hub.documents import Correction, Proofreader

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser, formats: Sequence[str], default: str) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        metavar="FILE",
        help="text files, or folders of Markdown (default: standard input)",
    )
    add("--model", help="a name, folder or Hub id (default: the shipped model for the language)")
    add("--lang", choices=LANGUAGES, help="default: the model's, or else guessed from each document")
    add("--tokenized", action="store_true", help="the input is one tokenised sentence a line")
    add("--protect", action="append", default=[], metavar="WORD", help="leave this word or phrase alone")
    add("--protect-file", action="append", default=[], metavar="FILE", help="more of them, one a line")
    add("--spelling", metavar="FOLDER", help="a word list from `gec-hub spelling build`, for the corrector")
    add("--threshold", type=float, help="higher gives fewer, surer edits (default: the model's)")
    add("--prefix", help="the instruction that a Hub encoder-decoder expects before each sentence")
    add("--beams", type=int, help="beam search, for an encoder-decoder (default: greedy search)")
    add("--device", help="cpu, cuda and so on")
    add("--precision", choices=["auto", "fp32", "bf16", "int8"], help="default: the model's")
    add("--check", action="store_true", help="exit with status 1 if any error is found")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--format", choices=formats, help=f"default: {default}")
    for name in (name for name in ("diff", "json", "m2") if name in formats):
        output.add_argument(
            f"--{name}", dest="format", action="store_const", const=name, help=f"--format {name}"
        )
    add_colour_option(parser)


def add_colour_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--color", choices=["auto", "always", "never"], help="default: on a terminal")


def wants_colour(args: argparse.Namespace) -> bool:
    automatic = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return args.color == "always" or (args.color != "never" and automatic)


def _load(args: argparse.Namespace, language: Language | None) -> "Proofreader":
    from gec_hub import systems

    names = ("spelling", "threshold", "prefix", "beams", "device", "precision")
    given = {name: getattr(args, name) for name in names}
    options = {name: value for name, value in given.items() if value is not None}
    if is_launch():  # Every process reads every document, and predicts its share.
        options["shard"] = True
    if language:
        return systems.default(language, **options)
    proofreader = systems.load(args.model, language=args.lang, **options)
    if args.lang not in (None, proofreader.language):
        raise GecError(f"{args.model} is a model for {proofreader.language}, not {args.lang}; choose another")
    return proofreader


class _Job:
    def __init__(self, args: argparse.Namespace, detect: bool):
        self.args, self.detect, self.edits = args, detect, 0
        self.protect = [*args.protect, *(word for path in args.protect_file for word in read_lines(path))]
        self.load = cache(partial(_load, args))
        self.named = self.load(None) if args.model else None

    def corrections(self, path: str) -> Iterator["Correction"]:
        from gec_hub.documents import files

        language, pieces = files.with_language(files.read(path))
        proofreader = self.named or self.load(self.args.lang or language)
        if language != proofreader.language and not self.args.lang:
            logger.warning(
                "%s looks like %s, but the model reads only %s", path, language, proofreader.language
            )
        for correction in proofreader.stream(
            pieces,
            self.detect,
            protect=self.protect,
            tokenized=self.args.tokenized,
            indented_code=files.is_markdown(path),
        ):
            self.edits += len(correction.edits)
            yield correction


def _print(pieces: Iterable[str]) -> None:
    """As bytes, so that no platform rewrites the line ends."""
    for piece in pieces:
        sys.stdout.buffer.write(piece.encode(errors="surrogateescape"))
    sys.stdout.buffer.flush()


def run(args: argparse.Namespace, for_one: str, for_several: str, detect: bool, in_place: bool) -> int:
    """Of several files, one that cannot be read is reported and the others are still done."""
    from gec_hub.documents import files, render

    paths = files.find(args.files or ["-"])
    form = render.FORMATS[args.format or (for_one if paths == (args.files or ["-"])[:1] else for_several)]
    if "-" in paths and is_launch():
        raise GecError("several processes cannot share standard input; name a file")
    job, colour, failed = _Job(args, detect), wants_colour(args), 0
    for path in paths:
        corrections = job.corrections(path)
        try:
            if is_launch() and int(os.environ.get("RANK", 0)):
                deque(corrections, maxlen=0)
            else:
                kept = files.rewrite(path, corrections) if in_place else corrections
                _print(form(kept, render.Target(path, colour)))
        except GecError as error:
            if len(paths) == 1:
                raise
            failed += 1
            logger.error("%s", error if isinstance(error, InputError) and error.path else f"{path}: {error}")
    if failed:
        raise GecError(f"{failed} of {len(paths)} files were left out; see above")
    return int(args.check and job.edits > 0)
