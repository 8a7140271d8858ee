"""Count n-grams, estimate modified Kneser-Ney models, convert ARPA files and measure perplexity."""

import argparse
import sys
from collections.abc import Iterator
from itertools import chain
from tempfile import TemporaryDirectory
from typing import Any

from gec_hub.cli.actions import actions
from gec_hub.cli.output import print_json, print_table
from gec_hub.cli.writing import OutputFile
from gec_hub.core import InputError
from gec_hub.formats.lines import iter_lines
from gec_hub.text import language_code


def _add_symbol_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--unit", choices=["word", "char"], default="word", help="default: word")
    parser.add_argument(
        "--lang",
        type=language_code,
        metavar="CODE",
        help="tokenise raw text of this language (default: split at spaces)",
    )
    parser.add_argument("--classes", metavar="FILE", help="model classes: a word and its class on each line")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = actions(parser)
    text: dict[str, Any] = {"nargs": "*", "default": ["-"], "help": "one sentence a line (default: stdin)"}
    paragraphs: dict[str, Any] = {"action": "store_true", "help": "split lines into sentences; needs --lang"}
    build = action("build", _build, "estimate a modified Kneser-Ney model")
    build.add_argument("text", **text)
    build.add_argument("--out", required=True, metavar="DIR", help="a new folder for the model")
    build.add_argument("--order", type=int, default=5, help="default: 5")
    build.add_argument("--paragraphs", **paragraphs)
    _add_symbol_options(build)

    count = action("count", _count, "print every n-gram with its count")
    count.add_argument("text", **text)
    count.add_argument("--out", metavar="DIR", help="save the counts to a new folder instead")
    count.add_argument("--order", type=int, default=3, help="default: 3")
    count.add_argument("--paragraphs", **paragraphs)
    _add_symbol_options(count)

    convert = action("import", _import, "convert an ARPA file to a model that opens at once")
    convert.add_argument("arpa", help="an ARPA file, gzipped or not")
    convert.add_argument("--out", required=True, metavar="DIR", help="a new folder for the model")
    _add_symbol_options(convert)

    export = action("export", _export, "write a model as an ARPA file")
    export.add_argument("model", help="a model's folder")
    export.add_argument(
        "--out", required=True, type=OutputFile, metavar="FILE", help="gzipped if it ends in .gz"
    )

    measure = action("perplexity", _perplexity, "measure a model's perplexity on text")
    measure.add_argument("model", help="a model's folder, an ARPA file or a causal model on the Hub")
    measure.add_argument("text", **text)


def _lines(args: argparse.Namespace) -> Iterator[str]:
    return chain.from_iterable(map(iter_lines, args.text))


def _corpus(args: argparse.Namespace) -> Iterator[str]:
    from gec_hub.lm.encoder import sentences_of

    if args.paragraphs and not args.lang:
        raise InputError("--paragraphs needs the text's language; add --lang")
    return sentences_of(_lines(args), args.lang) if args.paragraphs else _lines(args)


def _encoder(args: argparse.Namespace) -> Any:
    from gec_hub.lm import Encoder, read_classes

    return Encoder(args.unit, args.lang, read_classes(args.classes) if args.classes else None)


def _print_sizes(args: argparse.Namespace, sizes: list[int]) -> None:
    if args.json:
        print_json({"out": args.out, "ngrams": sizes})
    else:
        print_table(["Order", "N-grams"], [[order, f"{size:,}"] for order, size in enumerate(sizes, 1)])


def _build(args: argparse.Namespace) -> None:
    from gec_hub.lm import NgramModel

    _print_sizes(args, NgramModel.build(_corpus(args), args.out, args.order, _encoder(args)).sizes)


def _count(args: argparse.Namespace) -> None:
    from gec_hub.lm import NgramCounts

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        counts = NgramCounts.build(_corpus(args), args.out or scratch, args.order, _encoder(args))
        if args.out:
            _print_sizes(args, counts.sizes)
        elif args.json:
            for ngram, count in counts.items():
                print_json({"ngram": ngram, "count": count})
        else:
            sys.stdout.writelines(f"{ngram}\t{count}\n" for ngram, count in counts.items())


def _import(args: argparse.Namespace) -> None:
    from gec_hub.lm import NgramModel

    _print_sizes(args, NgramModel.from_arpa(args.arpa, args.out, _encoder(args)).sizes)


def _export(args: argparse.Namespace) -> None:
    from gec_hub.lm import NgramModel

    model = NgramModel(args.model)
    model.to_arpa(args.out)
    _print_sizes(args, model.sizes)


def _perplexity(args: argparse.Namespace) -> None:
    from gec_hub.lm import load
    from gec_hub.lm.perplexity import perplexity

    result = perplexity(load(args.model), _lines(args))
    if args.json:
        print_json(result._asdict())
    else:
        row = [f"{result.perplexity:.2f}", f"{result.log10:.2f}", *(f"{count:,}" for count in result[2:])]
        print_table(["Perplexity", "log10 probability", "Lines", "Tokens", "Unknown"], [row])
