"""Adapting a model to a user's own pairs, with no recipe from the user."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gec_hub.core import InputError, Result
from gec_hub.formats.lines import StrPath
from gec_hub.models import FAMILIES, get_family
from gec_hub.models.family import CorrectorFamily
from gec_hub.models.foreign import kind_by_config
from gec_hub.models.locate import locate, read_config
from gec_hub.systems.table import open_system
from gec_hub.tasks.naming import read_annotated, short_name
from gec_hub.text import get_language
from gec_hub.training.finishing import BOOTSTRAP
from gec_hub.training.recipe import Recipe, Source
from gec_hub.training.sources import Reader
from gec_hub.training.tuning import Criterion

_STOCK_FAMILIES = {"encoder-decoder": "seq2seq", "decoder-only": "decoder-only"}
_FEWEST = 10
_MOST_HELD_OUT = 500
"""A tenth of the pairs validates and another tests, up to this many each."""


def _start(
    model: str,
    config: Mapping[str, Any],
    language: str | None,
    pairs: str,
    data_dir: StrPath | None,
    options: Mapping[str, Any],
) -> dict[str, Any]:
    """The recipe's keys that say what is trained. A stock model from the Hub gets a new adapter."""
    if (family := str(config["model_type"]).removeprefix("gec-")) in FAMILIES:
        if language not in (None, config["language"]):
            raise InputError(f"{model} is a model for {config['language']}, not {language}; choose another")
        start = {
            "family": family,
            "start_from": model,
            "inference_precision": config.get("precision", "auto"),
        }
        return (
            start
            | {key: config[key] for key in ("language", "unit")}
            | ({"lora": {}} if config.get("adapter") else {})
        )
    if (stock := _STOCK_FAMILIES.get(kind_by_config(config) or "")) is None:
        raise InputError(
            f"{model} is not a neural model that gec_hub trains, so it cannot be adapted; write a recipe"
        )
    own = get_language(language or read_annotated(pairs, data_dir, **options)[0].language)
    return {
        "family": stock,
        "language": own.code,
        "unit": own.unit,
        "model": {"checkpoint": model},
        "lora": {},
    }


def adaptation(
    model: str,
    pairs: str,
    out: StrPath,
    data_dir: StrPath | None = None,
    file_options: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The recipe, as `recipe_files.make_recipe` takes it. The model's thresholds stay as they are."""
    config, options = read_config(location := locate(model)), dict(file_options or {})
    start = _start(model, config, options.pop("language", None), pairs, data_dir, options)
    if Path(location).resolve() == Path(out).resolve():
        raise InputError("this is the model to start from; name a new folder", out)
    name = short_name(pairs)
    # Each correction also serves as a correct sentence, or the model would learn that everything is wrong.
    source: dict[str, Any] = {"corpus": pairs, "file_options": options, "markdown": True, "corrected": True}
    places = Reader(start["language"], start["unit"], data_dir).places(Source(**source))
    if len(places) < _FEWEST:
        raise InputError(
            f"{name} has {len(places)} different sentences or documents; adapting needs {_FEWEST}"
        )
    held = min(len(places) // 10, _MOST_HELD_OUT)
    metrics: dict[str, Any] = {
        "m2" if issubclass(get_family(start["family"]), CorrectorFamily) else "detection": {}
    }

    def part(role: str, start: float, end: float) -> dict[str, Any]:
        return source | {"part": [start, end], "name": f"{name}, {role}"}

    return {
        "name": Path(out).resolve().name,
        **start,
        "train": {
            "epochs": 3,
            "batch_size": 16,
            "learning_rate": 3e-4 if "lora" in start else 5e-5,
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
    reader, model = (
        Reader(recipe.language, recipe.unit, data_dir),
        recipe.start_from or recipe.model["checkpoint"],
    )
    asking = {key: recipe.model.get(key) for key in ("prefix", "prompt", "examples")}
    system, name = open_system(model, {"language": recipe.language, **asking}), short_name(model)
    benchmarks = [Criterion(spec, reader).benchmark for spec in recipe.test]
    results = [each.score(each.run(system), name, BOOTSTRAP) for each in benchmarks]
    return [result._replace(metadata={**result.metadata, "role": "before"}) for result in results]
