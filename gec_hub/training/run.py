"""A run from start to finish: read the data, build the model, train, tune, test, and write the folder."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from transformers import AutoTokenizer

from gec_hub.checkpoints.loading import from_hub, load_model
from gec_hub.core import InputError, Result
from gec_hub.core.validation import validated
from gec_hub.formats.lines import StrPath
from gec_hub.models import get_family, saving
from gec_hub.models.family import CorrectorFamily, Family
from gec_hub.models.locate import locate, read_config
from gec_hub.training.evaluation import Benchmark, choose, predict
from gec_hub.training.folder import RunFolder
from gec_hub.training.hardware import accelerated, describe
from gec_hub.training.loop import Loop
from gec_hub.training.parameters import add_lora, freeze, trainable
from gec_hub.training.recipe import Recipe
from gec_hub.training.record import write_record
from gec_hub.training.sources import Pairs, Reader
from gec_hub.training.stream import Stream

logger = logging.getLogger(__name__)

_BOOTSTRAP = 1000


def train(
    recipe: Recipe,
    out: StrPath,
    data_dir: StrPath | None = None,
    *,
    overwrite: bool = False,
    trackers: Sequence[str] = (),
    checkpoint_minutes: float = 5.0,
) -> list[Result]:
    """Train into `out`, or go on with the unfinished run there. Returns the validation and test results."""
    kind, folder = get_family(recipe.family), RunFolder(Path(out))
    options = (
        None if recipe.start_from else validated(kind.options_class, recipe.model, recipe.name, ["model"])
    )
    folder.check(recipe, overwrite)
    with accelerated(recipe.precision, kind.decodes, trackers, folder.work / "logs") as accelerator:
        return _train(accelerator, kind, options, recipe, folder, data_dir, overwrite, checkpoint_minutes)


def _train(
    accelerator: Accelerator,
    kind: type[Family],
    options: Any,
    recipe: Recipe,
    folder: RunFolder,
    data_dir: StrPath | None,
    overwrite: bool,
    checkpoint_minutes: float,
) -> list[Result]:
    reader = Reader(recipe.language, recipe.unit, data_dir)
    corrects = issubclass(kind, CorrectorFamily)
    sets = [Benchmark(spec, reader, corrects) for spec in recipe.validation.sets]
    tests = [Benchmark(spec, reader, corrects) for spec in recipe.test]
    streams = [
        Stream(stage, list(map(reader.pairs, stage.data)), recipe.seed) for stage in recipe.schedules()
    ]
    counted = list(map(reader.pairs, recipe.ngrams.data)) if recipe.ngrams else []
    del reader
    torch.manual_seed(recipe.seed)
    family, network = (
        _continued(kind, recipe) if options is None else _created(kind, options, recipe, streams, counted)
    )
    precision = "fp32" if accelerator.mixed_precision == "no" else str(accelerator.mixed_precision)
    family.shard = True
    _check_thresholds(family, recipe)

    def validate() -> tuple[float, dict[str, float]]:
        choice = choose(
            family, sets, recipe.validation.thresholds if recipe.validation.tune == "always" else {}
        )
        return choice.objective, choice.figures

    with folder.claimed(recipe, overwrite) if accelerator.is_main_process else nullcontext():
        accelerator.wait_for_everyone()
        _announce(accelerator, recipe, family, streams, precision)
        loop = Loop(
            accelerator,
            family,
            network,
            validate if sets else None,
            folder.checkpoint,
            60 * checkpoint_minutes,
        )
        progress = loop.run(
            streams, " ".join(pairs.digest() for stream in streams for pairs in stream.sources)
        )
        parameters = sum(parameter.numel() for parameter in loop.parameters.values())
        if accelerator.is_main_process:
            _save(
                family,
                accelerator.unwrap_model(loop.network, keep_fp32_wrapper=False),
                recipe,
                folder.staging,
            )
        accelerator.wait_for_everyone()
        # Tuning and testing use the saved files, so the figures are those that users will get.
        saved = saving.load(kind, folder.staging, shard=True)
        results = _measure(saved, recipe, sets, tests)
        accelerator.wait_for_everyone()
        if accelerator.is_main_process:
            write_record(
                folder.staging,
                recipe,
                saved,
                streams,
                counted,
                progress,
                results,
                hardware=describe(accelerator, precision),
                parameters=parameters,
            )
            folder.finish()
    return results if accelerator.is_main_process else []


def _adapted(family: Family, recipe: Recipe) -> tuple[Family, Any]:
    freeze(family.model, recipe.freeze)
    return family, add_lora(family.model, recipe.lora) if recipe.lora else family.model


def _created(
    kind: type[Family], options: Any, recipe: Recipe, streams: Sequence[Stream], counted: Sequence[Pairs]
) -> tuple[Family, Any]:
    pairs = chain.from_iterable(stream.pairs(0, stream.size) for stream in streams)
    family = kind.create(options, recipe.language, recipe.unit, pairs)
    if recipe.ngrams:
        family.count([pair.target for source in counted for pair in source.pairs], recipe.ngrams.most)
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


def _check_thresholds(family: Family, recipe: Recipe) -> None:
    known = family.model.config.thresholds
    if unknown := sorted(recipe.validation.thresholds.keys() - known.keys()):
        raise InputError(
            f"validation.thresholds: the model has no {unknown[0]!r}; choose from {', '.join(known)}"
        )


def _announce(
    accelerator: Accelerator, recipe: Recipe, family: Family, streams: Sequence[Stream], precision: str
) -> None:
    accelerator.init_trackers(
        recipe.name, {"family": recipe.family, "language": recipe.language, "seed": recipe.seed}
    )
    if accelerator.is_main_process:
        count = sum(parameter.numel() for parameter in trainable(family.model).values())
        sizes = ", ".join(f"{stream.stage.name} {stream.size:,}" for stream in streams)
        logger.info(
            "training %s parameters on %s; sentences: %s",
            f"{count:,}",
            describe(accelerator, precision),
            sizes,
        )


def _save(family: Family, network: Any, recipe: Recipe, folder: Path) -> None:
    """An adapter is saved alone only if its base is still the published one."""
    config = family.model.config
    config.precision = recipe.inference_precision
    if recipe.lora and (config.adapter or not recipe.start_from):
        return saving.save_adapter(family, network, folder, getattr(torch, recipe.lora.save_dtype))
    if recipe.lora:
        network.merge_and_unload()
    saving.save(family, folder)


def _measure(
    family: Family, recipe: Recipe, sets: Sequence[Benchmark], tests: Sequence[Benchmark]
) -> list[Result]:
    """Tune the thresholds on the validation sets, and then score the test sets once."""
    results = []
    if sets:
        choice = choose(family, sets, recipe.validation.thresholds)
        family.model.config.thresholds |= choice.thresholds
        results += [("validation", result) for result in choice.results]
    if tests:
        [found] = predict(family, tests)
        results += [("test", test.score(found, bootstrap=_BOOTSTRAP)) for test in tests]
    return [r._replace(system=recipe.name, metadata={**r.metadata, "role": role}) for role, r in results]
