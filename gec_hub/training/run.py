"""A run from start to finish: read the data, build the model, train, tune, test, and write the folder."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import cast

from accelerate import Accelerator

from gec_hub.core import Result
from gec_hub.core.validation import validated
from gec_hub.formats.lines import StrPath
from gec_hub.models import get_family
from gec_hub.models.family import CorrectorFamily, Family
from gec_hub.models.predictor import Predictor
from gec_hub.systems.table import open_system
from gec_hub.training import building
from gec_hub.training.data import RunData
from gec_hub.training.finishing import tune_and_test
from gec_hub.training.folder import RunFolder
from gec_hub.training.hardware import accelerated, describe
from gec_hub.training.loop import Loop
from gec_hub.training.parameters import trainable
from gec_hub.training.recipe import Recipe
from gec_hub.training.recipe_files import load_recipe
from gec_hub.training.record import write_record
from gec_hub.training.tuning import choose

logger = logging.getLogger(__name__)


def train(
    recipe: StrPath | Recipe,
    out: StrPath,
    data_dir: StrPath | None = None,
    *,
    overwrite: bool = False,
    trackers: Sequence[str] = (),
    checkpoint_minutes: float = 5.0,
) -> list[Result]:
    """Train a model, or go on with the unfinished run in `out`.

    Args:
        recipe: A shipped recipe's name, the path of a YAML file, or a `Recipe`.
        out: The folder for the run, which becomes the model.
        data_dir: A folder above the corpora and the recipe's relative paths. The default is `$GEC_HUB_DATA`.
        overwrite: Start again in a folder that holds a run. The old model stays until the new one is ready.
        trackers: Accelerate trackers to log to, such as `tensorboard`.
        checkpoint_minutes: The time between checkpoints.

    Returns:
        The validation and test results. In a launch of several processes, only the first gets them.
    """
    recipe = recipe if isinstance(recipe, Recipe) else load_recipe(recipe)
    kind, folder = get_family(recipe.family), RunFolder(Path(out))
    options = (
        None if recipe.start_from else validated(kind.options_class, recipe.model, recipe.name, ["model"])
    )
    folder.check(recipe, overwrite)
    with accelerated(recipe.precision, kind.decodes, trackers, folder.work / "logs") as accelerator:
        data = RunData(recipe, data_dir, issubclass(kind, CorrectorFamily))
        family, network = building.build(kind, options, recipe, data)
        family.shard = True
        grid = recipe.validation.thresholds if recipe.validation.tune == "always" else {}
        validate = partial(choose, family, data.validation, grid) if data.validation else None
        with folder.claimed(recipe, overwrite) if accelerator.is_main_process else nullcontext():
            accelerator.wait_for_everyone()
            _announce(accelerator, recipe, family, data)
            loop = Loop(accelerator, family, network, validate, folder.checkpoint, 60 * checkpoint_minutes)
            loop.run(data.streams, data.digest())
            results = _finish(loop, recipe, data, folder)
        return results if accelerator.is_main_process else []


def _announce(accelerator: Accelerator, recipe: Recipe, family: Family, data: RunData) -> None:
    accelerator.init_trackers(
        recipe.name, {"family": recipe.family, "language": recipe.language, "seed": recipe.seed}
    )
    if accelerator.is_main_process:
        data.announce()
        count = sum(parameter.numel() for parameter in trainable(family.model).values())
        sizes = ", ".join(f"{stream.stage.name} {stream.size:,}" for stream in data.streams)
        logger.info("training %s parameters on %s; sentences: %s", f"{count:,}", describe(accelerator), sizes)


def _finish(loop: Loop, recipe: Recipe, data: RunData, folder: RunFolder) -> list[Result]:
    """Tuning and testing use the saved files, so the figures are those that users will get."""
    accelerator, family = loop.accelerator, loop.family
    parameters = sum(parameter.numel() for parameter in loop.parameters.values())
    building.fit(family, data)
    if accelerator.is_main_process:
        network = accelerator.unwrap_model(loop.network, keep_fp32_wrapper=False)
        building.save(family, network, recipe, folder.staging)
    accelerator.wait_for_everyone()
    saved = open_system(folder.staging, {"shard": accelerator.num_processes > 1})
    outcome = tune_and_test(cast(Predictor, saved), recipe, data)
    accelerator.wait_for_everyone()
    if accelerator.is_main_process:
        hardware = describe(accelerator, loop.cores.most_used)
        write_record(folder.staging, recipe, family, data, loop.progress, outcome, hardware, parameters)
        folder.finish()
    return outcome.results
