"""The paper's tests and tables. A figure that the data leave undefined is None."""

import math
import warnings
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from gec_hub.filtering.pairs import SIDES
from gec_hub.filtering.sets import SETS
from gec_hub.filtering.sheets import ERRORS, Rating
from gec_hub.filtering.study import Study
from gec_hub.lm.surprisal import DIRECTIONS

Sheets = Mapping[str, Mapping[str, Rating]]
"""Each rater's ratings, by pair id."""
_GRADES = list(range(6))


def _defined(value: Any) -> float | None:
    return float(value) if math.isfinite(value) else None


def correlation(test: Any, first: Any, second: Any) -> tuple[float | None, float | None]:
    """The coefficient and p-value from a test such as `scipy.stats.pearsonr`."""
    if len(first) < 3 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None, None
    result = test(first, second)
    return _defined(result.statistic), _defined(result.pvalue)


def _corpus(study: Study) -> dict[str, Any]:
    figures = study.figures
    test = stats.ttest_rel(figures["ja_surprisal"], figures["en_surprisal"])
    pearson: dict[str, dict[str, Any]] = {name: {} for name in figures}
    for first, second in combinations(figures, 2):
        r, p = correlation(stats.pearsonr, figures[first], figures[second])
        pearson[first][second] = pearson[second][first] = {"r": r, "p": p}
    return {
        "pairs": len(figures["en_tokens"]),
        "mean_surprisal": {side: float(figures[f"{side}_surprisal"].mean()) for side in SIDES},
        "t_test": {"t": _defined(test.statistic), "p": _defined(test.pvalue)},
        "pearson": pearson,
    }


def _kappa(first: Mapping[str, Rating], second: Mapping[str, Rating]) -> float | None:
    shared = [(first[id].fluency, second[id].fluency) for id in first if id in second]
    if not shared:
        return None
    # Without `labels`, a grade that nobody gave would bring its neighbours closer together.
    return _defined(cohen_kappa_score(*zip(*shared, strict=True), labels=_GRADES, weights="quadratic"))


def _rater(study: Study, ratings: Mapping[str, Rating]) -> dict[str, Any]:
    """Pairs that the rater found not to be translations are left out."""
    sound = [(*study.rated[id], rating.fluency) for id, rating in ratings.items() if not rating.error]
    groups = {name: [grade for _, own, grade in sound if own == name] for name in SETS}
    indices, grades = [index for index, _, _ in sound], [grade for _, _, grade in sound]
    testable = all(groups.values()) and len(set(grades)) > 1
    return {
        "rated": len(ratings),
        "means": {name: float(np.mean(group)) if group else None for name, group in groups.items()},
        "kruskal_wallis_p": _defined(stats.kruskal(*groups.values()).pvalue) if testable else None,
        "spearman": {
            measure: correlation(stats.spearmanr, sign * study.figures[f"ja_{measure}"][indices], grades)[0]
            for measure, sign in DIRECTIONS.items()
        },
    }


def _ratings(study: Study, sheets: Sheets) -> dict[str, Any]:
    errors: Sequence[tuple[str, str | None]] = [
        (study.rated[id][1], rating.error) for ratings in sheets.values() for id, rating in ratings.items()
    ]
    return {
        "errors": {
            name: {kind: errors.count((name, kind)) / len(sheets) for kind in ERRORS} for name in SETS
        },
        "kappa": [
            {"raters": [first, second], "kappa": _kappa(sheets[first], sheets[second])}
            for first, second in combinations(sheets, 2)
        ],
        "raters": {name: _rater(study, ratings) for name, ratings in sheets.items()},
    }


def analyse(study: Study, sheets: Sheets) -> dict[str, Any]:
    with warnings.catch_warnings(action="ignore"):
        return _corpus(study) | (_ratings(study, sheets) if sheets else {})
