"""Algorithm 1 of Katsumata (2020): a first system from vectors, refined on its own translations."""

import json
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from gec_hub.core import batched
from gec_hub.smt.components import Components
from gec_hub.smt.corrector import PhraseCorrector
from gec_hub.smt.decoder import Decoder
from gec_hub.smt.folder import Parts, Tuned
from gec_hub.smt.objective import Tokens
from gec_hub.smt.preprocessing import Preprocessor
from gec_hub.smt.stages import notes, read_text, write_text
from gec_hub.smt.tuning import first_weights, tune
from gec_hub.tasks.benchmark import Benchmark

_BLOCK = 20_000
"""Sentences that are decoded between two saves."""


class Direction(NamedTuple):
    """Towards correct text, or towards errors."""

    preprocessing: Path
    models: dict[str, Path]
    benchmark: Benchmark
    sentences: Sequence[Tokens]


def tuned(components: Components, table: Path, direction: Direction) -> Tuned:
    settings, parts = components.settings, Parts(direction.preprocessing, table, direction.models)

    def build(folder: Path) -> dict[str, Any]:
        decoder, stages = (
            parts.decoder(settings.beam, settings.options),
            Preprocessor.load(parts.preprocessing),
        )
        corrector = PhraseCorrector(settings.language, stages, decoder, first_weights(decoder.features))
        weights, result = tune(corrector, direction.benchmark, direction.sentences, settings)
        (folder / "result.json").write_text(json.dumps(result.to_dict()), "utf-8")
        return {"weights": weights, "value": result.main.value}

    tuning_set = [direction.benchmark.name, direction.benchmark.scorer.signatures, direction.sentences]
    options = settings.only("beam", "options", "nbest", "rounds", "seed")
    folder = components.stages.get("weights", [parts, tuning_set, options], build)
    return Tuned(parts, notes(folder)["weights"], folder)


def translated(components: Components, system: Tuned, text: Path) -> list[Path]:
    @cache
    def decoder() -> Decoder:
        return system.parts.decoder(components.settings.beam, components.settings.options)

    def build(lines: list[str], folder: Path) -> dict[str, Any]:
        lists = decoder().nbest([line.split() for line in lines], system.weights)
        return write_text(folder, (" ".join(found[0].pieces) for found in lists))

    return [
        components.stages.get("synthetic", [system.folder, lines], partial(build, lines))
        for lines in batched(read_text(text), _BLOCK)
    ]


def refine_forward(
    components: Components, mapped: Path, learner: Path, to_clean: Direction
) -> Iterator[Tuned]:
    """Iterations 0 to N. Each learns from the last one's corrections of the learner side."""
    system = tuned(components, components.induced_table(mapped, False), to_clean)
    yield system
    for _ in range(components.settings.iterations):
        table = components.extracted_table([learner], translated(components, system, learner))
        system = tuned(components, table, to_clean)
        yield system


def refine_backward(
    components: Components, mapped: Path, sides: tuple[Path, Path], to_clean: Direction, to_learner: Direction
) -> Iterator[Tuned]:
    """Iterations 1 to N. Each direction learns to undo what the other does to real text.

    The paper's line 18 decodes with the corrector of the iteration before, which the first one lacks;
    its text, followed here, uses the corrector just trained.
    """
    (learner, clean), table = sides, components.induced_table(mapped, True)
    for number in range(1, components.settings.iterations + 1):
        errors = translated(components, tuned(components, table, to_learner), clean)
        system = tuned(components, components.extracted_table(errors, [clean]), to_clean)
        yield system
        if number < components.settings.iterations:
            table = components.extracted_table(translated(components, system, learner), [learner])
