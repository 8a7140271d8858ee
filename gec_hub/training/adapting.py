"""Adapting a model to a user's own pairs, with no recipe from the user."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gec_hub.core import InputError, Result
from gec_hub.formats.lines import StrPath
from gec_hub.models import FAMILIES, get_family
from gec_hub.models.family import CorrectorFamily
from gec_hub.models.locate import locate, read_config
from gec_hub.systems.table import open_system
from gec_hub.tasks.naming import short_name
from gec_hub.training.finishing import BOOTSTRAP
from gec_hub.training.recipe import Recipe, Source
from gec_hub.training.sources import Reader
from gec_hub.training.tuning import Criterion

_FEWEST = 10
_MOST_HELD_OUT = 500
"""A tenth of the pairs validates and another tests, up to this many each."""


def adaptation(
    model: str,
    pairs: str,
    out: StrPath,
    data_dir: StrPath | None = None,
    file_options: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The recipe, as `recipe_files.make_recipe` takes it. The model's thresholds stay as they are."""
    config = read_config(location := locate(model))
    family = str(config["model_type"]).removeprefix("gec-")
    if not config["model_type"].startswith("gec-") or family not in FAMILIES:
        raise InputError(
            f"only a model from `gec-hub train` can be adapted, and {model} is not one; write a recipe"
        )
    if Path(location).resolve() == Path(out).resolve():
        raise InputError("this is the model to start from; name a new folder", out)
    name = short_name(pairs)
    # Each correction also serves as a correct sentence, or the model would learn that everything is wrong.
    source = {"corpus": pairs, "file_options": dict(file_options or {}), "markdown": True, "corrected": True}
    places = Reader(config["language"], config["unit"], data_dir).places(Source(**source))
    if len(places) < _FEWEST:
        raise InputError(
            f"{name} has {len(places)} different sentences or documents; adapting needs {_FEWEST}"
        )
    held = min(len(places) // 10, _MOST_HELD_OUT)
    metrics: dict[str, Any] = {"m2" if issubclass(get_family(family), CorrectorFamily) else "detection": {}}

    def part(role: str, start: float, end: float) -> dict[str, Any]:
        return source | {"part": [start, end], "name": f"{name}, {role}"}

    return {
        "name": Path(out).resolve().name,
        "family": family,
        "language": config["language"],
        "unit": config["unit"],
        "start_from": model,
        "lora": {} if config.get("adapter") else None,
        "inference_precision": config.get("precision", "auto"),
        "train": {
            "epochs": 3,
            "batch_size": 16,
            "learning_rate": 3e-4 if config.get("adapter") else 5e-5,
            "validations": 3,
        },
        "stages": [{"data": [part("for training", places[2 * held], 1)]}],
        "validation": {
            "sets": [part("for validation", places[held], places[2 * held]) | {"metrics": metrics}]
        },
        "test": [part("held out", 0, places[held]) | {"metrics": metrics}],
        "card": {"summary": f"{short_name(model)}, adapted to {name}."},
    }


def scores_before(recipe: Recipe, data_dir: StrPath | None = None) -> list[Result]:
    """The test results of the model that the recipe starts from."""
    reader, name = Reader(recipe.language, recipe.unit, data_dir), short_name(str(recipe.start_from))
    system = open_system(str(recipe.start_from), {})
    benchmarks = [Criterion(spec, reader).benchmark for spec in recipe.test]
    results = [each.score(each.run(system), name, BOOTSTRAP) for each in benchmarks]
    return [result._replace(metadata={**result.metadata, "role": "before"}) for result in results]
