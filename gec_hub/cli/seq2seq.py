"""Compare Kanemoto and Aso's ways of using readings, and export a corrector as a stock model."""

import argparse
import logging
from collections.abc import Mapping, Sequence

from gec_hub.cli.actions import actions
from gec_hub.cli.output import print_json, print_table
from gec_hub.core import InputError, Result, percent

logger = logging.getLogger(__name__)

_RATES = {"precision": "P", "recall": "R"}
# As in the paper's table 4.
_CATEGORIES = (
    "substitution", "deletion", "insertion_a", "insertion_b", "transposition", "kanji-conversion_a",
    "kanji-conversion_b", "others",
)  # fmt: skip


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = actions(parser)
    add = action(
        "compare", _compare, "train each condition, and print the paper's tables 2 and 4"
    ).add_argument
    add("recipe", nargs="?", default="jwtd-t5", help="a shipped recipe or a YAML file (default: jwtd-t5)")
    add("--out", required=True, metavar="DIR", help="the folder for the models; the same command resumes")
    add(
        "--conditions", nargs="+", metavar="N", help="1 to 7, and 3p and 7p for 3′ and 7′ (default: all nine)"
    )
    add("--data-dir", metavar="DIR", help="a folder above the corpora (default: $GEC_HUB_DATA)")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="change the recipe, as in `train`")
    add = action("export", _export, "write the encoder and first decoder as a stock model").add_argument
    add("model", help="a folder or Hub id")
    add("out", metavar="DIR", help="a new folder")


def _cells(result: Result, first: Result) -> dict[str, str]:
    from gec_hub.metrics import paired_p

    if "false_positive_rate" in result.main.details:
        return {"Correct sentences changed": percent(result.main.details["false_positive_rate"])}
    cells = {
        title: percent(result.main.details[key])
        for key, title in _RATES.items()
        if key in result.main.details
    }
    for score in result.scores.values():
        low, high = score.interval or (score.value, score.value)
        cells[score.label] = f"{percent(score.value)} ({percent(low)}-{percent(high)})"
    return cells | {"p vs first": "" if result is first else f"{paired_p(result.main, first.main):.3f}"}


def _print(title: str, rows: Mapping[str, Mapping[str, str]]) -> None:
    if columns := list(next(iter(rows.values()))):
        print(title)
        print_table(["Condition", *columns], [[name, *row.values()] for name, row in rows.items()])
        print()


def _by_category(result: Result) -> dict[str, str]:
    found = {name.lower(): figures for name, figures in result.main.by_type.items()}
    return {name: percent(found[name]["f"]) for name in _CATEGORIES if name in found}


def _print_tables(results: Mapping[str, Sequence[Result]]) -> None:
    sets = [dict(zip(results, own, strict=True)) for own in zip(*results.values(), strict=True)]
    for own in sets:
        first = next(iter(own.values()))
        _print(
            f"Table 2: {first.task}, with 95% intervals", {name: _cells(r, first) for name, r in own.items()}
        )
    for own in sets:
        first = next(iter(own.values()))
        _print(f"Table 4: {first.task}, F by category", {name: _by_category(r) for name, r in own.items()})


def _compare(args: argparse.Namespace) -> None:
    from gec_hub.models.seq2seq.conditions import CONDITIONS, condition_name
    from gec_hub.training.comparison import compare
    from gec_hub.training.recipe_files import load_recipe

    base = load_recipe(args.recipe, args.set)
    if (base.family, base.language, base.start_from) != ("seq2seq", "ja", None):
        raise InputError("the conditions need a Japanese seq2seq recipe without start_from", args.recipe)
    folders = {name.replace("'", "p"): name for name in map(condition_name, args.conditions or CONDITIONS)}
    recipes = {
        folder: base.model_copy(
            update={"name": f"{base.name}-{folder}", "model": base.model | {"condition": name}}
        )
        for folder, name in folders.items()
    }
    results = {folders[folder]: own for folder, own in compare(recipes, args.out, args.data_dir).items()}
    if not args.json:
        return _print_tables({f"{name}. {CONDITIONS[name].title}": own for name, own in results.items()})
    for name, own in results.items():
        for result in own:
            print_json({"condition": name, **result.to_dict(samples=False)})


def _export(args: argparse.Namespace) -> None:
    from gec_hub.models.seq2seq.stock import export

    export(args.model, args.out)
    print_json({"folder": args.out}) if args.json else logger.info("wrote %s", args.out)
