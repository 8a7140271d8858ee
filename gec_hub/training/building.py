"""The model that a run starts from, and how it is saved at the end."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer

from gec_hub.checkpoints.loading import from_hub, load_model
from gec_hub.core import InputError
from gec_hub.models import saving
from gec_hub.models.family import Family, Options, Pair
from gec_hub.models.locate import locate, read_config
from gec_hub.training.data import RunData
from gec_hub.training.parameters import add_lora, freeze
from gec_hub.training.recipe import Recipe
from gec_hub.training.stream import Stream

_SLICE = 1000


def build(kind: type[Family], options: Options | None, recipe: Recipe, data: RunData) -> tuple[Family, Any]:
    """The family, and the network to train: its model, or the `PeftModel` around it.

    Without `options`, the recipe continues an earlier model.
    """
    torch.manual_seed(recipe.seed)
    family, network = _continued(kind, recipe) if options is None else _created(kind, options, recipe, data)
    known, validation = family.model.config.thresholds, recipe.validation
    for grid in (validation.thresholds, *(setting.thresholds for setting in validation.settings.values())):
        if unknown := sorted(grid.keys() - known.keys()):
            raise InputError(
                f"validation.thresholds: the model has no {unknown[0]!r}; choose from {', '.join(known)}"
            )
    return family, network


def _adapted(family: Family, recipe: Recipe) -> tuple[Family, Any]:
    freeze(family.model, recipe.freeze)
    return family, add_lora(family.model, recipe.lora) if recipe.lora else family.model


def _one_pass(streams: Sequence[Stream]) -> Iterator[Pair]:
    """Every stage's pairs, in slices, so that a family which reads only the first ones gets a fair mix."""
    for start in range(0, max(stream.size for stream in streams), _SLICE):
        for stream in streams:
            if start < stream.size:
                yield from stream.pairs(start, min(start + _SLICE, stream.size))


def _created(kind: type[Family], options: Options, recipe: Recipe, data: RunData) -> tuple[Family, Any]:
    family = kind.create(options, recipe.language, recipe.unit, _one_pass(data.streams))
    if recipe.ngrams:
        family.count([pair.target for source in data.counted for pair in source.pairs], recipe.ngrams.most)
    return _adapted(family, recipe)


def _continued(kind: type[Family], recipe: Recipe) -> tuple[Family, Any]:
    """An adapter goes on training if the recipe has `lora`. Anything else is loaded as a whole model."""
    name = locate(str(recipe.start_from))
    record = read_config(name)
    found = record["model_type"].removeprefix("gec-"), record.get("language"), record.get("unit")
    if found != (recipe.family, recipe.language, recipe.unit):
        raise InputError(f"start_from: {recipe.start_from} has another family, language or unit: {found}")
    config, tokenizer = from_hub(kind.model_class.config_class, name), from_hub(AutoTokenizer, name)
    if config.adapter and recipe.lora:
        network = kind.model_class.with_adapter(name, config, is_trainable=True)
        return kind(network.get_base_model(), tokenizer), network
    model = load_model(kind.model_class, name, dtype=torch.float32).requires_grad_(True)
    return _adapted(kind(model, tokenizer), recipe)


def fit(family: Family, data: RunData) -> None:
    """Fit what the family fits on development pairs, once its network is trained."""
    if data.fitted:
        family.model.eval()
        with torch.no_grad():
            family.fit([own.draw(index, f"fit {index}") for own in data.fitted for index in range(len(own))])


def save(family: Family, network: Any, recipe: Recipe, folder: Path) -> None:
    """An adapter is saved alone only if its base is still the published one."""
    config = family.model.config
    config.precision = recipe.inference_precision
    if recipe.lora and (config.adapter or not recipe.start_from):
        return saving.save_adapter(family, network, folder, getattr(torch, recipe.lora.save_dtype))
    if recipe.lora:
        network.merge_and_unload()
    saving.save(family, folder)
