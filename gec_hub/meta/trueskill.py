"""Ranking systems by a metric as people's rankings are aggregated: by TrueSkill (Goto et al. 2025)."""

import math
from statistics import NormalDist

import numpy as np

from gec_hub.core.jit import inner, kernel

_VARIANCE, _BETA = 0.25, 0.25
_DRAW_MARGIN = _BETA * math.sqrt(2) * NormalDist().inv_cdf(0.625)
"""What makes a quarter of the games between equals a draw."""


@inner
def _density(x: float) -> float:
    return math.exp(-x * x / 2) / math.sqrt(2 * math.pi)


@inner
def _distribution(x: float) -> float:
    return math.erfc(-x / math.sqrt(2)) / 2


@inner
def _play(means: np.ndarray, variances: np.ndarray, winner: int, loser: int, drawn: bool) -> None:
    spread = math.sqrt(2 * _BETA**2 + variances[winner] + variances[loser])
    margin, lead = _DRAW_MARGIN / spread, (means[winner] - means[loser]) / spread
    if drawn:
        above, below = _density(margin - lead), _density(margin + lead)
        chance = _distribution(margin - lead) - _distribution(-margin - lead)
        shift = (below - above) / chance
        shrink = shift * shift + ((margin - lead) * above + (margin + lead) * below) / chance
    else:
        shift = _density(lead - margin) / _distribution(lead - margin)
        shrink = shift * (shift + lead - margin)
    means[winner] += variances[winner] * shift / spread
    means[loser] -= variances[loser] * shift / spread
    variances[winner] *= 1 - variances[winner] * shrink / spread**2
    variances[loser] *= 1 - variances[loser] * shrink / spread**2


@kernel("TrueSkill")
def trueskill(scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Each system's mean skill after each row of sentences. `scores` is sentences by systems."""
    systems = scores.shape[1]
    means = np.zeros((len(rows), systems))
    for row in range(len(rows)):
        variances = np.full(systems, _VARIANCE)
        for sentence in rows[row]:
            for first in range(systems):
                for second in range(first + 1, systems):
                    lead = scores[sentence, first] - scores[sentence, second]
                    winner, loser = (first, second) if lead >= 0 else (second, first)
                    _play(means[row], variances, winner, loser, lead == 0)
    return means
