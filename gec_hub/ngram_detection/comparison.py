"""The paper's tables 3 to 5, and accuracy against corpus size, on test data that chose nothing."""

from collections.abc import Iterator, Mapping, Sequence
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from gec_hub.core import Result
from gec_hub.metrics import Gold, Scorer
from gec_hub.ngram_detection.building import Sources, build
from gec_hub.ngram_detection.detector import NgramDetector
from gec_hub.ngram_detection.labelled import Labelled
from gec_hub.ngram_detection.variants import VARIANTS

_GOALS = {"single": "best single", "accuracy": "best ensemble by accuracy", "f1": "best ensemble by F1"}
_EVERY = (64, 16, 4, 1)


class Row(NamedTuple):
    rule: str
    characters: int | None
    result: Result


def _scorer(test: Labelled) -> Scorer:
    return Scorer(Gold.from_flags(test.sentences, test.wrong.tolist()), ["sentence_detection"])


def compare(
    detector: NgramDetector, test: Labelled, others: Mapping[str, Sequence[bool]] | None = None
) -> Iterator[Row]:
    """Each variant and each choice made on development data, by rule; then the baseline and `others`."""
    scorer = _scorer(test)
    for rule, votes in detector.votes(test.sentences).items():
        systems = {f"{number} {VARIANTS[number]}": flags for number, flags in votes.items()}
        for goal, ensemble in detector.choices.get(rule, {}).items():
            systems[f"{_GOALS[goal]}: {ensemble}"] = ensemble.flags(votes)
        if rule == detector.rule and detector.ensemble not in detector.choices.get(rule, {}).values():
            systems[f"saved ensemble: {detector.ensemble}"] = detector.ensemble.flags(votes)
        for name, flags in systems.items():
            yield Row(rule, None, scorer.score(flags.tolist(), system=name))
    for name, given in {"flag everything": np.ones_like(test.wrong).tolist(), **(others or {})}.items():
        yield Row("", None, scorer.score(list(given), system=name))


def curve(sources: Sources, dev: Labelled, test: Labelled, variants: Sequence[int]) -> Iterator[Row]:
    """The variants built from nested samples of the corpus, each four times the last."""
    scorer = _scorer(test)
    for every in _EVERY:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            detector = build(sources._replace(every=every), folder, dev, variants=variants)
            for rule, votes in detector.votes(test.sentences).items():
                for number, flags in votes.items():
                    result = scorer.score(flags.tolist(), system=f"{number} {VARIANTS[number]}")
                    yield Row(rule, detector.characters, result)
