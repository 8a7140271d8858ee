"""MERT's outer loop: decode the tuning set, grow the pool of hypotheses, and optimise the weights on it."""

import logging
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from gec_hub.core import Result
from gec_hub.lm.protocol import offsets_of
from gec_hub.smt.corrector import PhraseCorrector
from gec_hub.smt.mert import Pool, normalised, optimise
from gec_hub.smt.objective import Objective, Tokens
from gec_hub.smt.settings import Settings
from gec_hub.smt.table import PHRASE_FEATURES
from gec_hub.tasks.benchmark import Benchmark, Output

logger = logging.getLogger(__name__)

_START = {"lm": 1.0, "extra_lm": 1.0, "class_lm": 0.5, "osm": 0.5, "word_distance": -1.5}
_START |= {
    "word_deletions": -1.5,
    "char_substitutions": -0.3,
    "char_deletions": -0.3,
    "char_insertions": -0.2,
}
_START |= dict.fromkeys(PHRASE_FEATURES, 0.05)


def first_weights(features: Sequence[str]) -> dict[str, float]:
    """A cautious start, at which a word earns about what the language models charge for it."""
    weights = {name: _START.get(name, 0.0) for name in features}
    if "extra_lm" in weights:
        weights["lm"] = weights["extra_lm"] = 0.5
    return weights | {"words": 1.5}


class _Hypotheses:
    """Each sentence's distinct feature vectors. A text is scored once, however often it comes."""

    def __init__(self, objective: Objective, size: int):
        self.objective = objective
        self._texts: list[dict[bytes, str]] = [{} for _ in range(size)]
        self._rows: list[dict[str, np.ndarray]] = [{} for _ in range(size)]

    def add(self, lists: Sequence[Sequence[tuple[str, np.ndarray]]], ruined: bool) -> bool:
        """Whether any text was new."""
        fresh = []
        for texts, rows, found in zip(self._texts, self._rows, lists, strict=True):
            texts.update((features.tobytes(), line) for line, features in reversed(found))
            fresh.append([line for line in dict.fromkeys(line for line, _ in found) if line not in rows])
        for column in zip_longest(*fresh):
            lines = {index: line for index, line in enumerate(column) if line is not None}
            for (index, line), row in zip(lines.items(), self.objective.rows(lines, ruined), strict=True):
                self._rows[index][line] = row
        return any(fresh)

    def pool(self) -> Pool:
        pairs = zip(self._texts, self._rows, strict=True)
        statistics = np.array([rows[line] for texts, rows in pairs for line in texts.values()])
        features = np.frombuffer(b"".join(key for texts in self._texts for key in texts))
        offsets = offsets_of([len(texts) for texts in self._texts])
        return Pool(offsets, features.reshape(len(statistics), -1).T.copy(), statistics)


class _Round(NamedTuple):
    sound: bool
    value: float
    weights: Mapping[str, float]
    result: Result


def _best(rounds: Sequence[_Round]) -> _Round:
    return max(rounds, key=lambda each: each[:2])


def tune(
    corrector: PhraseCorrector, benchmark: Benchmark, sentences: Sequence[Tokens], settings: Settings
) -> tuple[Mapping[str, float], Result]:
    """The weights of the round that really scored best without rewriting the text, and that score.

    `sentences` are the benchmark's, after any spell checker. The corrector's weights are the start.
    """
    rng, names = np.random.default_rng(settings.seed), corrector.decoder.features
    weights = normalised(np.array([corrector.weights[name] for name in names]))
    rounds: list[_Round] = []
    for number in range(settings.rounds + 1):
        corrector.weights, last = dict(zip(names, weights.tolist(), strict=True)), number == settings.rounds
        lists = [
            [(benchmark.language.separator.join(words), features) for words, features in found]
            for found in corrector.nbest(sentences, 1 if last else settings.nbest)
        ]
        best = [found[0][0] for found in lists]
        result = benchmark.score(
            [Output(source, (), line) for source, line in zip(benchmark.sources, best, strict=True)], "smt"
        )
        score = result.main
        logger.info("  MERT round %d: %s %.2f on %s", number, score.label, 100 * score.value, benchmark.name)
        if not number:
            hypotheses = _Hypotheses(Objective(benchmark, best), len(sentences))
        ruined = hypotheses.objective.rewrites(best)
        rounds.append(_Round(not ruined, score.value, corrector.weights, result))
        if last or not hypotheses.add(lists, ruined):
            break
        # A round can go far wrong where the pool was thin, so the climb starts from the best so far.
        start, previous = _best(rounds).weights, weights
        weights = optimise(hypotheses.pool(), hypotheses.objective.value, np.array([*start.values()]), rng)
        if np.allclose(weights, previous):
            break
    return _best(rounds).weights, _best(rounds).result
