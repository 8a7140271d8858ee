"""Train a model from a recipe, or go on with the unfinished run in the output folder.

With --from and --pairs, adapt a model to your own corrections without a recipe.
For several GPUs or machines: accelerate launch -m gec_hub train RECIPE --out DIR
"""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gec_hub.cli.output import add_json_option, print_json, print_table
from gec_hub.cli.own_files import DATA, add_file_options, file_options
from gec_hub.cli.result_tables import print_tables
from gec_hub.core import InputError, Result, percent

if TYPE_CHECKING:
    from gec_hub.training.recipe import Recipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", nargs="?", help="a shipped recipe's name, or a YAML file")
    parser.add_argument(
        "--from", dest="start", metavar="MODEL", help="in place of a recipe: the model to adapt"
    )
    parser.add_argument(
        "--pairs", metavar="DATA", help=f"the sentences and corrections to adapt it to: {DATA}"
    )
    parser.add_argument("--out", metavar="DIR", help="the folder for the run, which becomes the model")
    parser.add_argument(
        "--data-dir", metavar="DIR", help="a folder above the corpora (default: $GEC_HUB_DATA)"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change the recipe, as in train.steps=500 or stages.0.data.0.corpus=my.m2; may be repeated",
    )
    parser.add_argument("--overwrite", action="store_true", help="start again, replacing the run in --out")
    parser.add_argument(
        "--tracker",
        action="append",
        default=[],
        metavar="NAME",
        help="log to tensorboard, wandb, mlflow, ...",
    )
    parser.add_argument(
        "--checkpoint-minutes",
        type=float,
        default=5,
        metavar="N",
        help="time between checkpoints (default: 5)",
    )
    parser.add_argument("--list", action="store_true", help="list the shipped recipes")
    parser.add_argument("--show", action="store_true", help="print the recipe, with any changes, and stop")
    add_json_option(parser)
    add_file_options(parser)


def _list(as_json: bool) -> None:
    from gec_hub.training.recipe_files import load_recipe, shipped_recipes

    header = ["name", "family", "language", "summary"]
    rows = [[r.name, r.family, r.language, r.card.summary] for r in map(load_recipe, shipped_recipes())]
    if not as_json:
        return print_table(header, rows)
    for row in rows:
        print_json(dict(zip(header, row, strict=True)))


def _recipe(args: argparse.Namespace) -> "Recipe":
    from gec_hub.training.recipe_files import load_recipe, make_recipe

    options = {name: value for name, value in file_options(args).items() if value}
    if args.recipe and (args.start or args.pairs or options):
        raise InputError("a recipe names its own model and data; give a recipe, or --from with --pairs")
    if not (args.recipe or (args.start and args.pairs)) or not (args.out or args.show):
        raise InputError(
            "give a recipe, or --from and --pairs, and --out DIR; --list shows the shipped recipes"
        )
    if args.recipe:
        return load_recipe(args.recipe, args.set)
    from gec_hub.training.adapting import adaptation

    return make_recipe(
        adaptation(args.start, args.pairs, args.out or "adapted", args.data_dir, options), args.set
    )


def _print_results(results: Sequence[Result]) -> None:
    from gec_hub.cards import data_name
    from gec_hub.evaluation.comparison import compare

    before = [
        result._replace(system=f"before ({result.system})")
        for result in results
        if result.metadata["role"] == "before"
    ]
    if before:
        after = [r._replace(system=f"after ({r.system})") for r in results if r.metadata["role"] == "test"]
        return print_tables(
            [compare([*before, *after], details=True, baseline=before[0].system)], intervals=True
        )
    rows = [
        [r.metadata["role"], data_name(r), s.label, percent(s.value)]
        for r in results
        for s in r.scores.values()
    ]
    print_table(["Role", "Data", "Metric", "Score"], rows)


def run(args: argparse.Namespace) -> None:
    from gec_hub.training.recipe_files import dump_recipe

    if args.list:
        return _list(args.json)
    recipe = _recipe(args)
    if args.show:
        return print_json(recipe.model_dump(mode="json")) if args.json else print(dump_recipe(recipe), end="")

    from gec_hub.training.adapting import scores_before
    from gec_hub.training.run import train

    options = {
        "overwrite": args.overwrite,
        "trackers": args.tracker,
        "checkpoint_minutes": args.checkpoint_minutes,
    }
    results = train(recipe, args.out, args.data_dir, **options)
    if args.start and results:
        results = [*scores_before(recipe, args.data_dir), *results]
    if args.json:
        for result in results:
            print_json(result.to_dict(samples=False))
    elif results:
        _print_results(results)
