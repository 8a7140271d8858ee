"""What a finished run writes beside its weights: thresholds, recipe, results, history and card."""

import json
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from gec_hub import cards
from gec_hub.models.family import CorrectorFamily, Family
from gec_hub.tasks.naming import corpus_of
from gec_hub.training.checkpoint import Progress
from gec_hub.training.data import RunData, drops
from gec_hub.training.finishing import Outcome
from gec_hub.training.recipe import Recipe
from gec_hub.training.recipe_files import dump_recipe
from gec_hub.training.sources import label

_PACKAGES = ("gec_hub", "torch", "transformers", "peft", "accelerate")


def _public(value: Any) -> Any:
    """Absolute paths cut to their last part, since a model's files are made to be published."""
    if isinstance(value, dict):
        return {key: _public(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_public, value))
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value


def _data(data: RunData) -> Iterator[dict[str, Any]]:
    for stage, source, pairs in data.uses():
        corpus = corpus_of(source.corpus or "")
        yield {
            "stage": stage,
            "name": label(source),
            "sentences": len(pairs),
            "left_out" if drops(source) else "shared": pairs.overlap,
            "noise": source.noise is not None,
            "licence": source.licence or (corpus.licence if corpus else "Not stated in the recipe"),
            "citation": corpus and f"{corpus.title}: {corpus.citation}",
        }


def write_record(
    folder: Path,
    recipe: Recipe,
    family: Family,
    data: RunData,
    progress: Progress,
    outcome: Outcome,
    hardware: str,
    parameters: int,
) -> None:
    """`parameters` is the number that were trained."""
    config = json.loads((folder / "config.json").read_bytes())
    config["thresholds"] |= outcome.thresholds
    if outcome.settings:
        config["settings"] = (config.get("settings") or {}) | outcome.settings
    base = config.get("base_model")
    continued = (
        f"It continues {_public(recipe.start_from)}, so that model's training data and terms apply too. "
        "That data was not checked against these validation and test sets."
    )
    warnings = [*data.shared_with_validation(), *outcome.warnings]
    record = cards.Record(
        name=recipe.name,
        summary=recipe.card.summary,
        description=family.description,
        corrects=isinstance(family, CorrectorFamily),
        language=recipe.language,
        licence=recipe.card.licence,
        base_model=_public(base),
        adapter=config.get("adapter", False),
        thresholds=config["thresholds"],
        data=list(_data(data)),
        limits=[*recipe.card.limits, *warnings, *[continued] * bool(recipe.start_from)],
        recipe=dump_recipe(Recipe(**_public(recipe.model_dump(mode="json", exclude_unset=True)))),
        steps=progress.steps,
        rows=progress.rows,
        cpu_seconds=round(progress.cpu_seconds, 1),
        versions={package: version(package) for package in _PACKAGES},
        hardware=hardware,
        parameters=parameters,
        settings=config.get("settings"),
        held_out=True,
    )
    if not record.adapter:
        config["base_model"] = record.base_model
    config.get("encoder", {}).pop("_name_or_path", None)
    (folder / "config.json").write_text(json.dumps(config, ensure_ascii=False, indent=2) + "\n", "utf-8")
    (folder / "recipe.yaml").write_text(record.recipe, "utf-8")
    cards.write(folder, record, outcome.results, history=progress.history)
