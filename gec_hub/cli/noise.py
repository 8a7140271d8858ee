"""Add synthetic errors to clean text, one sentence a line, and print each with its correction."""

import argparse
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.core import Example, InputError
from gec_hub.text import identify_language, language_code


def _setting(text: str) -> tuple[str, str]:
    category, equals, value = text.partition("=")
    if not (category and equals and value):
        raise argparse.ArgumentTypeError(f"{text!r} needs a category, `=` and a value")
    return category.upper(), value


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", default="-", metavar="FILE", help="clean text (default: standard input)")
    add("--lang", type=language_code, metavar="CODE", help="default: guessed from the first lines")
    add("--kind", choices=("learner", "native", "random"), help="whose errors to make (default: learner)")
    add("--rate", type=float, help="errors per token, in sentences that get any (default: 0.1)")
    add("--clean", type=float, help="the share of sentences left as they are (default: 0.2)")
    add("--seed", type=int, help="default: 0")
    many: dict[str, Any] = {"type": _setting, "action": "append", "default": []}
    add("--weight", metavar="CATEGORY=FACTOR", help="scale a category, as in PREP=2 or SPELL=0", **many)
    add("--confusions", metavar="CATEGORY=FILE", help="add your own confusion sets", **many)
    add("--words", metavar="FILE", help="the words that random noise replaces with")
    add("--tokenized", action="store_true", help="the English is already split into tokens by spaces")
    add("--format", choices=("tsv", "m2", "text"), default="tsv", help="tsv (default): source TAB correction")
    add_json_option(parser)


def _print(example: Example, output: str) -> None:
    from gec_hub.formats import m2

    (reference,) = example.references
    edits = reference.edits or ()
    if output == "json":
        spans = [
            {key: getattr(edit, key) for key in ("start", "end", "replacement", "type")} for edit in edits
        ]
        print_json(
            {"source": example.source, "reference": reference.text, "unit": example.unit, "edits": spans}
        )
    elif output == "m2":
        print(m2.format_block(m2.to_block(example.source.split(), [edits])), end="")
    elif output == "tsv":
        print(*(text.replace("\t", " ") for text in (example.source, reference.text or "")), sep="\t")
    else:
        print(example.source)


def run(args: argparse.Namespace) -> None:
    from gec_hub.formats.lines import iter_lines
    from gec_hub.noise import Noiser

    lines: Iterator[str] = iter_lines(args.file)
    head = list(islice(lines, 100))
    given = {key: getattr(args, key) for key in ("kind", "rate", "clean", "seed", "words")}
    noiser = Noiser(
        args.lang or identify_language(" ".join(head)).code,
        weights=dict(args.weight),
        confusions=dict(args.confusions),
        **{key: value for key, value in given.items() if value is not None},
    )
    output = "json" if args.json else args.format
    try:
        for example in noiser.examples(chain(head, lines), args.tokenized, as_tokens=output == "m2"):
            _print(example, output)
    except InputError as error:
        raise type(error)(error.message, args.file, error.line) from None
