"""Several recipes trained side by side, each into its own folder."""

import json
import logging
from collections.abc import Mapping
from pathlib import Path

from gec_hub.core import InputError, Result, check_format, is_launch
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.lines import StrPath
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
    if trained != recipe.model_dump(mode="json", exclude_defaults=True):
        raise InputError("this was trained with another recipe; give that one, or name another folder", path)
    return list(map(Result.from_dict, results))


def compare(
    recipes: Mapping[str, Recipe], out: StrPath, data_dir: StrPath | None = None
) -> dict[str, list[Result]]:
    """Each recipe's test results. Its model is `out/NAME`, and what is finished is not trained again.

    `out/NAME.json` keeps the results with their bootstrap samples, for paired tests.
    """
    if not all(recipe.test for recipe in recipes.values()):
        raise InputError("a comparison needs a recipe with test sets")
    records = {name: Path(out, f"{name}.json") for name in recipes}
    found = {name: _finished(records[name], recipe) for name, recipe in recipes.items()}
    missing = [name for name in recipes if found[name] is None]
    if len(missing) > 1 and is_launch():
        raise InputError("a launch of several processes trains one model; launch once for each")
    for name in missing:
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
