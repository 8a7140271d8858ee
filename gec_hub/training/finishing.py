"""The end of a run: each setting's thresholds are tuned, and then the test sets are scored."""

import logging
from typing import NamedTuple

from gec_hub.core import Result
from gec_hub.models.predictor import Predictor, Thresholds
from gec_hub.training.data import RunData
from gec_hub.training.recipe import Recipe
from gec_hub.training.tuning import Criterion, choose, measure

logger = logging.getLogger(__name__)

BOOTSTRAP = 1000


class Outcome(NamedTuple):
    thresholds: Thresholds
    """What was tuned for the default setting."""
    settings: dict[str, Thresholds]
    """For each named setting, what it changes in the default one."""
    results: list[Result]
    warnings: list[str]


def _labelled(result: Result, recipe: Recipe, role: str, setting: str | None) -> Result:
    metadata = {**result.metadata, "role": role, "seed": recipe.seed} | (
        {"setting": setting} if setting else {}
    )
    return result._replace(system=recipe.name, metadata=metadata)


def tune_and_test(system: Predictor, recipe: Recipe, data: RunData) -> Outcome:
    validation, results, warnings = recipe.validation, [], []
    chosen: dict[str | None, Thresholds] = {None: {}}
    for name, sets in [(None, data.validation), *data.named.items()]:
        if not sets:
            continue
        grid = (name and validation.settings[name].thresholds) or validation.thresholds
        choice = choose(system, sets, grid, chosen[None])
        chosen[name] = choice.thresholds
        results += [_labelled(result, recipe, "validation", name) for result in choice.results]
        for missed in choice.missed:
            warnings.append(f"No thresholds kept the limits of the {name or 'default'} setting: {missed}.")
            logger.warning(warnings[-1])
    scored: dict[Criterion, Result] = {}
    for name, thresholds in chosen.items():
        if tests := [test for test in data.tests if test.spec.setting == name]:
            [found] = measure(system, tests, [{**chosen[None], **thresholds}], BOOTSTRAP)
            scored |= dict(zip(tests, found, strict=True))
    results += [_labelled(scored[test], recipe, "test", test.spec.setting) for test in data.tests]
    named = {name: thresholds for name, thresholds in chosen.items() if name}
    return Outcome(chosen[None], named, results, warnings)
