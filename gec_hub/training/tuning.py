"""Choosing thresholds on validation sets, and scoring test sets, through `tasks.benchmark`."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from gec_hub.core import Corrector, Edit, InputError, Result
from gec_hub.models.predictor import Predictor, Thresholds
from gec_hub.tasks import get_task
from gec_hub.tasks.benchmark import Benchmark, Output
from gec_hub.tasks.naming import holds_markdown
from gec_hub.training.recipe import Evaluation
from gec_hub.training.sources import Reader, is_markdown, label

_Known = dict[tuple[str, ...], Sequence[list[Edit]]]


class Criterion:
    """A validation or test set, with the figure that the recipe takes from it."""

    def __init__(self, spec: Evaluation, reader: Reader):
        self.spec, raw = (
            spec,
            (holds_markdown(spec.task) if spec.task else is_markdown(spec)) if spec.raw is None else spec.raw,
        )
        if spec.task:
            self.benchmark = Benchmark.from_task(get_task(spec.task), reader.data_dir, spec.metrics, raw)
            self.benchmark.name = spec.name or spec.task
        else:
            self.benchmark = Benchmark.from_examples(
                label(spec), reader.examples(spec, raw), spec.metrics, reader.unit, raw
            )
        name = self.benchmark.name
        if self.benchmark.language != reader.language:
            raise InputError(
                f"{name} is in {self.benchmark.language.code}, but the recipe is for {reader.language.code}"
            )
        self.title = f"{name} {next(iter(self.benchmark.metrics))} {spec.figure}".removesuffix(" value")
        if spec.figure != "value":
            self.figure(self.benchmark.score([Output(text, (), text) for text in self.benchmark.sources]))

    def figure(self, result: Result) -> float:
        figures = {"value": result.main.value, **result.main.details}
        if self.spec.figure not in figures:
            raise InputError(
                f"{self.benchmark.name} has no figure {self.spec.figure!r}; choose from {', '.join(figures)}"
            )
        return figures[self.spec.figure]

    def excess(self, figure: float) -> float:
        """How far the figure is outside its limits."""
        least, most = self.spec.at_least, self.spec.at_most
        return max(0.0, 0.0 if most is None else figure - most, 0.0 if least is None else least - figure)


class _AtSetting:
    """The system at one of several settings. A sentence is run once for them all, and kept in `known`."""

    def __init__(self, system: Predictor, settings: Sequence[Thresholds], index: int, known: _Known):
        self.language, self.unit = system.language, system.unit
        self._system, self._settings, self._index, self._known = system, settings, index, known

    def detect(self, sentences: Sequence[Sequence[str]]) -> list[list[Edit]]:
        keys = list(map(tuple, sentences))
        if new := [key for key in dict.fromkeys(keys) if key not in self._known]:
            self._known.update(
                zip(new, zip(*self._system.run(new, self._settings), strict=True), strict=True)
            )
        return [self._known[key][self._index] for key in keys]


class _CorrectorAtSetting(_AtSetting):
    correct = _AtSetting.detect


def measure(
    system: Predictor, sets: Sequence[Criterion], settings: Sequence[Thresholds], bootstrap: int = 0
) -> list[list[Result]]:
    """For each setting of thresholds, the result on each set."""
    known: _Known = {}
    kind = _CorrectorAtSetting if isinstance(system, Corrector) else _AtSetting
    views = [kind(system, settings, index, known) for index in range(len(settings))]
    benchmarks = [each.benchmark for each in sets]
    return [[each.score(each.run(view), bootstrap=bootstrap) for each in benchmarks] for view in views]


class Choice(NamedTuple):
    objective: tuple[float, float]
    """Higher is better: first how nearly the limits are kept, and then the weighted sum of the figures."""
    thresholds: Thresholds
    results: list[Result]
    figures: dict[str, float]
    missed: list[str]
    """Each limit that is not kept, in words."""


def _judge(sets: Sequence[Criterion], thresholds: Thresholds, results: list[Result]) -> Choice:
    figures = [(each, each.figure(result)) for each, result in zip(sets, results, strict=True)]
    excess = sum(each.excess(figure) for each, figure in figures)
    total = sum(each.spec.importance * figure for each, figure in figures)
    missed = [
        f"{each.title} is {figure:.4f}, which is {each.excess(figure):.4f} past its limit"
        for each, figure in figures
        if each.excess(figure)
    ]
    named = {each.title: figure for each, figure in figures}
    return Choice((-excess, total), thresholds, results, {**named, **thresholds}, missed)


def choose(
    system: Predictor,
    sets: Sequence[Criterion],
    grid: Mapping[str, Sequence[float]],
    fixed: Thresholds | None = None,
) -> Choice:
    """The grid's best thresholds. Those that it leaves out are `fixed`, or else the model's own."""
    settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    results = measure(system, sets, [{**(fixed or {}), **setting} for setting in settings])
    choices = (_judge(sets, *each) for each in zip(settings, results, strict=True))
    return max(choices, key=lambda choice: choice.objective)
