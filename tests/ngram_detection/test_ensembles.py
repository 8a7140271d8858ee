import numpy as np
import pytest
from sklearn.metrics import f1_score

from gec_hub.ngram_detection import Ensemble, search
from gec_hub.ngram_detection.ensembles import best_threshold, choose


def test_the_search_scores_the_papers_2295_ensembles_as_direct_voting_does():
    rng = np.random.default_rng(0)
    wrong = rng.random(200) < 0.5
    votes = {number: wrong ^ (rng.random(200) < 0.35) for number in range(1, 10)}
    candidates = search(votes, wrong)
    assert len({found.ensemble for found in candidates if len(found.ensemble.members) > 1}) == 2295
    for ensemble, accuracy, _ in candidates:
        assert accuracy == pytest.approx((ensemble.flags(votes) == wrong).mean())
    for ensemble, _, f1 in candidates[::97]:
        assert f1 == pytest.approx(f1_score(wrong, ensemble.flags(votes)))


def test_two_of_three_outvote_each_members_mistake():
    wrong = np.array([True, True, True, False, False, False])
    votes = {number: wrong ^ (np.arange(6) % 3 == number % 3) for number in (1, 5, 9)}
    assert choose(votes, wrong)["accuracy"] == (Ensemble((1, 5, 9), 2), 1, 1)


@pytest.mark.parametrize("seed", range(5))
def test_no_threshold_is_more_accurate_than_the_one_chosen(seed):
    rng = np.random.default_rng(seed)
    wrong = rng.random(60) < 0.5
    values = (rng.normal(size=60) + wrong).round(1)
    best = max(((values > value) == wrong).sum() for value in values)
    assert ((values > best_threshold(values, wrong)) == wrong).sum() == best
