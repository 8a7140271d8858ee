"""Compare Kanemoto and Aso's ways of using readings, and export a corrector as a stock model."""

import argparse
import logging

from gec_hub.cli.actions import actions
from gec_hub.cli.evaluate import DATA_DIR
from gec_hub.cli.output import print_json
from gec_hub.cli.result_tables import print_tables

logger = logging.getLogger(__name__)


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
    add("--data-dir", metavar="DIR", help=DATA_DIR)
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="change the recipe, as in `train`")
    add = action("export", _export, "write the encoder and first decoder as a stock model").add_argument
    add("model", help="a folder or Hub id")
    add("out", metavar="DIR", help="a new folder")


def _compare(args: argparse.Namespace) -> None:
    from gec_hub.evaluation.comparison import BY_TYPE, breakdowns, compare
    from gec_hub.models.seq2seq.conditions import CONDITIONS
    from gec_hub.training.recipe_files import load_recipe
    from gec_hub.training.series import train_conditions

    trained = train_conditions(load_recipe(args.recipe, args.set), args.conditions, args.out, args.data_dir)
    rows = []
    for name, results in trained.items():
        for result in results:
            if args.json:
                print_json({"condition": name, **result.to_dict(samples=False)})
            rows.append(result._replace(system=f"{name}. {CONDITIONS[name].title}"))
    if rows and not args.json:
        scores = compare(rows, details=True, baseline=rows[0].system)._replace(title="Table 2")
        by_type = [table._replace(title=f"Table 4, {table.title}") for table in breakdowns(rows, BY_TYPE)]
        print_tables([scores, *by_type], intervals=True)


def _export(args: argparse.Namespace) -> None:
    from gec_hub.models.seq2seq.stock import export

    export(args.model, args.out)
    print_json({"folder": args.out}) if args.json else logger.info("wrote %s", args.out)
