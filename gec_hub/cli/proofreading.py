"""What `correct` and `detect` share."""

import argparse
import logging
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from gec_hub.core import GecError, InputError, is_launch
from gec_hub.formats.lines import read_lines
from gec_hub.text import get_language, language_code

if TYPE_CHECKING:
    from gec_hub.documents import Correction, Proofreader
    from gec_hub.documents.settings import Settings

logger = logging.getLogger(__name__)

_MODEL_OPTIONS = (
    "setting",
    "spelling",
    "threshold",
    "prefix",
    "prompt",
    "examples",
    "beams",
    "device",
    "precision",
    "verbatim",
)


def add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    """The options that `serve` has too."""
    add = parser.add_argument
    add("--setting", metavar="NAME", help="one of the model's named settings, such as learner")
    add("--protect", action="append", default=[], metavar="WORD", help="leave this word or phrase alone")
    add("--protect-file", action="append", default=[], metavar="FILE", help="more of them, one a line")
    add("--quotations", action="store_true", default=None, help="also check what is in quotation marks")
    add("--spelling", metavar="FOLDER", help="a word list from `gec-hub spelling build`, for the corrector")
    add("--threshold", type=float, help="higher gives fewer, surer edits (default: the model's)")
    add("--prefix", help="the instruction that a Hub encoder-decoder expects before each sentence")
    add("--prompt", help="the instruction for a language model")
    add("--examples", metavar="FILE", help="pairs to show a language model before each sentence")
    add("--beams", type=int, help="beam search, for an encoder-decoder (default: greedy search)")
    add("--device", help="cpu, cuda and so on")
    add("--precision", choices=["auto", "fp32", "bf16", "int8"], help="default: the model's")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="any other option of the model")
    add("--no-config", action="store_true", help="do not read [tool.gec-hub] in pyproject.toml")


def add_arguments(parser: argparse.ArgumentParser, formats: Sequence[str], default: str) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="documents, or folders of them (default: standard input)")
    add("--model", help="a name, folder or Hub id (default: the shipped model for the language)")
    add("--lang", type=language_code, metavar="CODE", help="default: the model's, or else each document's")
    add(
        "--syntax", choices=["markdown", "rst", "latex", "html"], help="default: by each file's name or start"
    )
    add("--tokenized", action="store_true", help="the input is one tokenised sentence a line")
    add(
        "--verbatim", action="store_true", default=None, help="the model's own output for each tokenised line"
    )
    add("--exclude", action="append", default=[], metavar="PATTERN", help="pass over these files or folders")
    add_shared_arguments(parser)
    add("--check", action="store_true", help="exit with status 1 if any error is found (2: failure)")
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


def apply_settings(args: argparse.Namespace) -> "Settings":
    """Fill in the project's settings. An option replaces one, except that words to protect add up."""
    from gec_hub.documents.settings import Settings, find_settings

    # A tokenised file is being scored, and a score must not depend on the folder that it is made in.
    settings = Settings() if args.no_config or getattr(args, "tokenized", False) else find_settings()
    for name, value in settings.options.items():
        if isinstance(value, list):
            setattr(args, name, value + getattr(args, name))
        elif getattr(args, name, None) is None:
            setattr(args, name, value)
    args.protect += [word for path in args.protect_file for word in read_lines(path)]
    return settings


def model_options(args: argparse.Namespace) -> dict[str, Any]:
    options = {name: value for name in _MODEL_OPTIONS if (value := getattr(args, name, None)) is not None}
    if args.set:
        from gec_hub.formats.yaml_files import parse_override

        options |= map(parse_override, args.set)
    return options


def _load(args: argparse.Namespace, language: str | None) -> "Proofreader":
    from gec_hub import systems

    options = model_options(args)
    if is_launch():  # Every process reads every document, and predicts its share.
        options["shard"] = True
    if language:
        return systems.default(language, **options)
    proofreader = systems.load(args.model, language=args.lang, **options)
    if args.lang not in (None, proofreader.language):
        raise GecError(f"{args.model} is a model for {proofreader.language}, not {args.lang}; choose another")
    return proofreader


class _Job:
    def __init__(self, args: argparse.Namespace, paths: Sequence[str], detect: bool):
        from gec_hub.documents import files
        from gec_hub.documents.progress import Progress

        self.args, self.detect, self.edits = args, detect, 0
        self.anchors = set() if args.tokenized else files.anchors_in(paths)
        self.load = cache(partial(_load, args))
        self.named = self.load(None) if args.model else None
        self.progress = Progress(paths)

    def corrections(self, path: str) -> Iterator["Correction"]:
        from gec_hub.documents import files, syntaxes

        args, pieces = self.args, files.read(path)
        syntax = None if args.tokenized else args.syntax or syntaxes.syntax_of_name(path)
        language = args.lang
        if not language:
            language, pieces = files.with_language(pieces, syntax, args.tokenized)
        proofreader = self.named or self.load(language)
        if language != proofreader.language:
            found, read = (get_language(code).name for code in (language, proofreader.language))
            logger.warning("%s looks like %s, but the model reads only %s", path, found, read)
        for correction in proofreader.stream(
            pieces,
            self.detect,
            protect=args.protect,
            syntax=syntax,
            indented_code=files.is_markdown(path),
            quotations=bool(args.quotations),
            anchors=self.anchors,
            tokenized=args.tokenized,
        ):
            self.edits += len(correction.edits)
            self.progress.advance(path, correction.source)
            yield correction


def _print(pieces: Iterable[str]) -> None:
    """As bytes, so that no platform rewrites the line ends."""
    for piece in pieces:
        sys.stdout.buffer.write(piece.encode(errors="surrogateescape"))
    sys.stdout.buffer.flush()


def run(args: argparse.Namespace, for_one: str, for_several: str, detect: bool, in_place: bool) -> int:
    """Of several files, one that cannot be read is reported and the others are still done."""
    from gec_hub.documents import files, render

    args.tokenized |= bool(args.verbatim)
    settings, named = apply_settings(args), args.files or ["-"]
    args.lang = args.lang and language_code(args.lang)
    settings.exclude += args.exclude
    paths = files.find(named)
    is_one = paths == named[:1]
    form = render.FORMATS[args.format or (for_one if is_one else for_several)]
    if args.check or in_place or not is_one:
        paths = [path for path in paths if not settings.excludes(path)]
    if "-" in paths and is_launch():
        raise GecError("several processes cannot share standard input; name a file")
    job, colour, failed = _Job(args, paths, detect), wants_colour(args), 0
    for path in paths:
        corrections = job.corrections(path)
        try:
            if is_launch() and int(os.environ.get("RANK", 0)):
                deque(corrections, maxlen=0)
            else:
                kept = files.rewrite(path, corrections) if in_place else corrections
                _print(form(kept, render.Target(path, colour)))
        except GecError as error:
            if isinstance(error, InputError) and not error.path and path != "-":
                error = InputError(error.message, path, error.line)
            if len(paths) == 1:
                raise error from None
            failed += 1
            logger.error("%s", error if isinstance(error, InputError) else f"{path}: {error}")
    if failed:
        raise GecError(f"{failed} of {len(paths)} files were left out; see above")
    return int(args.check and job.edits > 0)
