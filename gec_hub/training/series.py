"""Several recipes trained in turn, each into its own folder: Kanemoto and Aso's conditions."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from gec_hub.core import InputError, Result, check_format
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.lines import StrPath
from gec_hub.models.seq2seq.conditions import CONDITIONS, condition_name
from gec_hub.training.recipe import Recipe

logger = logging.getLogger(__name__)

COMPARISON_FORMAT = 1


def _finished(path: Path, recipe: Recipe) -> list[Result] | None:
    if not path.exists():
        return None
    try:
        record = json.loads(path.read_bytes())
        version, trained, results = record["format"], record["recipe"], record["results"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError("this is not the record of a comparison; name another folder", path) from error
    check_format(version, COMPARISON_FORMAT, "comparison", path)
    if Recipe(**trained).model_dump(mode="json", exclude_defaults=True) != recipe.model_dump(
        mode="json", exclude_defaults=True
    ):
        raise InputError("this was trained with another recipe; give that one, or name another folder", path)
    return list(map(Result.from_dict, results))


def train_each(
    recipes: Mapping[str, Recipe], out: StrPath, data_dir: StrPath | None = None
) -> dict[str, list[Result]]:
    """Each recipe's test results. Its model is `out/NAME`, and what is finished is not trained again.

    `out/NAME.json` keeps the recipe and the results, so the model may be deleted.
    """
    if not all(recipe.test for recipe in recipes.values()):
        raise InputError("a comparison needs a recipe with test sets")
    records = {name: Path(out, f"{name}.json") for name in recipes}
    found = {name: _finished(records[name], recipe) for name, recipe in recipes.items()}
    for name in [name for name in recipes if found[name] is None]:
        from gec_hub.training.run import train

        logger.info("training %s", recipes[name].name)
        found[name] = results = train(recipes[name], Path(out, name), data_dir)
        if results:
            record = {
                "format": COMPARISON_FORMAT,
                "recipe": recipes[name].model_dump(mode="json", exclude_defaults=True),
                "results": [result.to_dict() for result in results],
            }
            write_atomic(records[name], json.dumps(record, ensure_ascii=False))
    return {
        name: [r for r in results if r.metadata["role"] == "test"]
        for name, results in found.items()
        if results
    }


def train_conditions(
    base: Recipe, conditions: Sequence[str] | None, out: StrPath, data_dir: StrPath | None = None
) -> dict[str, list[Result]]:
    """The test results of the recipe under each condition: by default, all nine."""
    if (base.family, base.language, base.start_from) != ("seq2seq", "ja", None):
        raise InputError("the conditions need a Japanese seq2seq recipe without start_from", base.name)
    folders = {name.replace("'", "p"): name for name in map(condition_name, conditions or CONDITIONS)}
    recipes = {
        folder: base.model_copy(
            update={"name": f"{base.name}-{folder}", "model": base.model | {"condition": name}}
        )
        for folder, name in folders.items()
    }
    return {folders[folder]: results for folder, results in train_each(recipes, out, data_dir).items()}
