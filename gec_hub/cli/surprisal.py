"""Score each line, or each token, with a language model. Figures are in bits."""

import argparse
import math
from itertools import chain
from typing import TYPE_CHECKING

from gec_hub.cli.output import add_json_option, print_json
from gec_hub.core import batched
from gec_hub.formats.lines import iter_lines

if TYPE_CHECKING:
    from gec_hub.lm import LanguageModel

MEASURES = ("surprisal", "per_token", "slor", "shortfall")
MODEL_HELP = "a folder from `gec-hub lm`, an ARPA file or a causal model on the Hub"
MEASURE_HELP = "default: slor for an n-gram model, shortfall for a Hub model"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", default=["-"], help="one sentence a line (default: stdin)")
    parser.add_argument("--model", required=True, help=MODEL_HELP)
    parser.add_argument("--tokens", action="store_true", help="give each token's surprisal")
    parser.add_argument("--measure", choices=MEASURES, help=f"what `fluency` is; {MEASURE_HELP}")
    add_json_option(parser)


def _print_batch(
    args: argparse.Namespace, model: "LanguageModel", measure: str, lines: list[str], first: int
) -> None:
    from gec_hub.lm.surprisal import measures_of, token_surprisals

    scores = model.score(lines)
    if args.tokens and not args.json:
        for number, tokens in enumerate(token_surprisals(model, lines, scores), first):
            cells = (f"{number}\t{bits:.4f}\t{' '.join(token.split())}\n" for token, bits in tokens)
            print("".join(cells), end="")
        return
    found = measures_of(model, scores)
    rows = zip(*(column.tolist() for column in (found.fluency(measure), *found)), lines, strict=True)
    if not args.json:
        print("\n".join(["%.4f\t%d\t%.4f\t%.4f\t%.4f\t%.4f\t%s" % row for row in rows]))  # noqa: UP031
        return
    by_token = token_surprisals(model, lines, scores)
    for *figures, line in rows:
        named = zip(("fluency", *found._fields), figures, strict=True)
        record = {"text": line, "measure": measure} | {key: None if math.isnan(x) else x for key, x in named}
        print_json(record | ({"by_token": next(by_token)} if args.tokens else {}))


def run(args: argparse.Namespace) -> None:
    from gec_hub.lm import load
    from gec_hub.lm.surprisal import choose_measure

    model, size = load(args.model), 1024
    measure = choose_measure(model, args.measure)
    for index, lines in enumerate(batched(chain.from_iterable(map(iter_lines, args.text)), size)):
        if not index and not args.json:
            header = (
                ["line", "surprisal", "token"] if args.tokens else ["fluency", "tokens", *MEASURES, "text"]
            )
            print("\t".join(header))
        _print_batch(args, model, measure, lines, index * size + 1)
