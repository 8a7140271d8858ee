from types import SimpleNamespace

import numpy as np
import pytest

from gec_hub.core import Example, Reference
from gec_hub.smt.mert import Pool, line_search, optimise
from gec_hub.smt.objective import Objective
from gec_hub.smt.settings import Settings
from gec_hub.smt.tuning import tune
from gec_hub.tasks.benchmark import Benchmark


def share(sums):
    return sums[..., 0] / sums[..., 1]


def value_at(pool, scores):
    best = pool.offsets[:-1] + scores.reshape(len(pool.offsets) - 1, -1).argmax(axis=1)
    return share(pool.statistics[best].sum(axis=0))


@pytest.mark.parametrize("seed", range(5))
def test_the_line_search_is_at_least_as_good_as_a_fine_grid(seed):
    rng = np.random.default_rng(seed)
    pool = Pool(np.arange(0, 61, 6), np.empty((0, 60)), rng.uniform(0.1, 1, (60, 2)))
    scores, slopes = 0.1 * rng.normal(size=60), rng.integers(-3, 4, 60).astype(float)
    step, value = line_search(pool, share, scores, slopes)
    assert value == pytest.approx(value_at(pool, scores + step * slopes))
    assert value >= max(value_at(pool, scores + at * slopes) for at in np.linspace(-0.1, 0.1, 101)) - 1e-9


def test_optimising_finds_hidden_weights():
    rng = np.random.default_rng(0)
    features, hidden = rng.normal(size=(4, 1000)), np.array([0.5, -0.1, 0.3, 0.1])
    truth = (hidden @ features).reshape(200, 5)
    right = (truth == truth.max(axis=1, keepdims=True)).ravel()
    pool = Pool(np.arange(0, 1001, 5), features, np.column_stack([right, np.ones(1000)]))
    assert value_at(pool, np.ones(4) @ features) < 0.7
    assert value_at(pool, optimise(pool, share, np.ones(4), rng) @ features) > 0.95


def toy(rows, metric="m2", language="en"):
    unit = "word" if language == "en" else "char"
    examples = [Example("", source, tuple(map(Reference, own)), language, unit) for source, *own in rows]
    return Benchmark.from_examples("toy", examples, {metric: {}})


@pytest.mark.parametrize(("metric", "language"), [("m2", "en"), ("gleu", "en"), ("errant", "zh")])
def test_summed_rows_give_the_public_score(make_pairs, metric, language):
    pairs = make_pairs(30, 2, rate=0.5)
    if language == "zh":
        pairs = [["".join(chr(0x4E00 + sum(map(ord, w))) for w in side.split()) for side in p] for p in pairs]
    benchmark = toy(pairs, metric, language)
    lines = [(source, target, target[:-2])[number % 3] for number, (source, target) in enumerate(pairs)]
    objective = Objective(benchmark, benchmark.sources)
    value = objective.value(objective.rows(dict(enumerate(lines))).sum(axis=0))
    assert 0 < value == pytest.approx(benchmark.scorer.score(lines, "system").main.value)


def test_a_hypothesis_is_scored_against_the_reference_that_suits_it():
    benchmark = toy([["a b c d", "a x c d", "a b c y"]])
    objective = Objective(benchmark, ["a b c d"])
    assert objective.rows({0: "a b c y"}).tolist() == objective.rows({0: "a x c d"}).tolist() == [[1, 0, 0]]


def test_weights_that_ruin_the_text_lose_although_m2_prefers_them():
    source, ruin = "a b c d e f g h", "z z z z z z z x"
    benchmark = toy([[source, "a b c d e f g x"]])
    assert benchmark.scorer.score([ruin], "ruin").main.value > 0.5

    class Corrector:
        decoder, weights = SimpleNamespace(features=("keep", "ruin")), None

        def nbest(self, sentences, size):
            found = [(source.split(), np.array([1.0, 0])), (ruin.split(), np.array([0, 1.0]))]
            return [found if self.weights["keep"] > self.weights["ruin"] else found[::-1]]

    corrector = Corrector()
    corrector.weights = {"keep": 0.51, "ruin": 0.49}
    weights, result = tune(corrector, benchmark, benchmark.sentences("word"), Settings())
    assert corrector.weights["ruin"] > corrector.weights["keep"]
    assert weights["keep"] > weights["ruin"] and result.main.value == 0
