"""The paper's tables 3 to 5, and accuracy against corpus size, on test data that chose nothing."""

from collections.abc import Iterator, Sequence
from tempfile import TemporaryDirectory

import numpy as np

from gec_hub.core import Edit, Result
from gec_hub.ngram_detection.building import Sources, build
from gec_hub.ngram_detection.detector import NgramDetector
from gec_hub.ngram_detection.variants import VARIANTS
from gec_hub.tasks.benchmark import Benchmark, Output

_GOALS = {"single": "best single", "accuracy": "best ensemble by accuracy", "f1": "best ensemble by F1"}
_EVERY = (64, 16, 4, 1)


def _row(
    test: Benchmark, name: str, flags: np.ndarray, rule: str = "", characters: int | None = None
) -> Result:
    outputs = [
        Output(source, [Edit(0, len(source), None)] if flag else [], source)
        for source, flag in zip(test.sources, flags, strict=True)
    ]
    result = test.score(outputs, name)
    return result._replace(metadata={**result.metadata, "rule": rule, "characters": characters})


def parts(detector: NgramDetector, test: Benchmark) -> Iterator[Result]:
    """Each variant and each choice made on development data, by rule; and then the baselines."""
    for rule, votes in detector.votes(test.sources).items():
        systems = {f"{number} {VARIANTS[number]}": flags for number, flags in votes.items()}
        for goal, ensemble in detector.choices.get(rule, {}).items():
            systems[f"{_GOALS[goal]}: {ensemble}"] = ensemble.flags(votes)
        if rule == detector.rule and detector.ensemble not in detector.choices.get(rule, {}).values():
            systems[f"saved ensemble: {detector.ensemble}"] = detector.ensemble.flags(votes)
        yield from (_row(test, name, flags, rule) for name, flags in systems.items())
    lengths = np.array([len("".join(source.split())) for source in test.sources])
    if detector.long is not None:
        yield _row(test, f"length alone: over {int(detector.long)} characters", lengths > detector.long)
    yield _row(test, "flag everything", lengths >= 0)


def curve(sources: Sources, dev: Benchmark, test: Benchmark, variants: Sequence[int]) -> Iterator[Result]:
    """The variants built from nested samples of the corpus, each four times the last."""
    for every in _EVERY:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            detector = build(sources._replace(every=every), folder, dev, test, variants=variants)
            for rule, votes in detector.votes(test.sources).items():
                for number, flags in votes.items():
                    yield _row(test, f"{number} {VARIANTS[number]}", flags, rule, detector.characters)
