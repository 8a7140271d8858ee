"""All that a run reads: its validation and test sets, and then the rest without their sentences."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

from gec_hub.corpora.overlap import HeldOut
from gec_hub.formats.lines import StrPath
from gec_hub.training.recipe import Recipe, Source, TrainingSource
from gec_hub.training.sources import Pairs, Reader, label
from gec_hub.training.stream import Stream
from gec_hub.training.tuning import Criterion

logger = logging.getLogger(__name__)


def _held_out(sets: Sequence[Criterion], more: Iterable[str] = ()) -> HeldOut:
    return HeldOut(chain(more, *(each.benchmark.texts for each in sets)))


def drops(source: Source) -> bool:
    """Whether held-out sentences are taken out of a source. N-gram text never keeps them."""
    return not isinstance(source, TrainingSource) or source.overlap == "drop"


class RunData:
    """`validation` chooses the weights and the default thresholds, and `named` the other settings."""

    def __init__(self, recipe: Recipe, data_dir: StrPath | None, corrects: bool):
        self._recipe, reader = recipe, Reader(recipe.language, recipe.unit, data_dir)
        self.validation = [Criterion(spec, reader) for spec in recipe.validation.sets]
        self.named = {
            name: [Criterion(spec, reader) for spec in setting.sets]
            for name, setting in recipe.validation.settings.items()
        }
        self.tests = [Criterion(spec, reader) for spec in recipe.test]
        self._choosing = [*self.validation, *(each for sets in self.named.values() for each in sets)]
        for each in (*self._choosing, *self.tests):
            each.benchmark.check("this family", corrects)
        fit, tested = recipe.ngrams.fit if recipe.ngrams else [], _held_out(self.tests)
        self.fitted = [reader.pairs(source, tested) for source in fit]
        fitted_on = (" ".join(side) for own in self.fitted for pair in own.pairs for side in pair[:2])
        held_out = _held_out([*self._choosing, *self.tests], fitted_on)
        self.streams = [
            Stream(
                stage, [reader.pairs(source, held_out, drops(source)) for source in stage.data], recipe.seed
            )
            for stage in recipe.schedules()
        ]
        self.counted = (
            [reader.pairs(source, held_out) for source in recipe.ngrams.data] if recipe.ngrams else []
        )

    def uses(self) -> Iterator[tuple[str, Source, Pairs]]:
        """Each source that the model learns from, with the stage that uses it."""
        for stream in self.streams:
            for source, pairs in zip(stream.stage.data, stream.sources, strict=True):
                yield stream.stage.name, source, pairs
        if ngrams := self._recipe.ngrams:
            yield from zip(repeat("n-grams"), ngrams.data, self.counted)
            yield from zip(repeat("n-gram weights"), ngrams.fit, self.fitted)

    def digest(self) -> str:
        return " ".join(pairs.digest for _, _, pairs in self.uses())

    def shared_with_validation(self) -> list[str]:
        """A warning for each test set whose sentences take part in choosing. No benchmark is ever cut."""
        chosen_on = _held_out(self._choosing)
        counts = [(test.benchmark, sum(map(chosen_on.shares, test.benchmark.sources))) for test in self.tests]
        return [
            f"{count:,} of the {len(test.sources):,} sentences of {test.name} are also in validation data."
            for test, count in counts
            if count
        ]

    def announce(self) -> None:
        for stage, source, pairs in self.uses():
            if pairs.overlap:
                message = "%s: %s sentences of %s are in validation or test data too, and are %s"
                logger.info(
                    message,
                    stage,
                    f"{pairs.overlap:,}",
                    label(source),
                    "left out" if drops(source) else "kept",
                )
        for warning in self.shared_with_validation():
            logger.warning(warning)
