"""The paper's three sets of pairs to rate, by how the ranks of their two sides differ (section 5.1)."""

import numpy as np
from scipy.stats import rankdata

from gec_hub.core import InputError

SETS = ("en_high", "ja_high", "sim")
TRIM = 0.05


def check_size(pairs: int, size: int) -> None:
    if size < 1 or pairs - 2 * int(TRIM * pairs) < 3 * size:
        raise InputError(f"{pairs:,} pairs cannot fill three sets of {size}; give more, or change --set-size")


def rank_sets(en: np.ndarray, ja: np.ndarray, size: int) -> dict[str, np.ndarray]:
    """Indices of `size` pairs for each set, given each side's surprisal. No pair is in two sets.

    The most extreme 5% at each end are passed over, since they are mostly misaligned.
    """
    check_size(len(en), size)
    trim = int(TRIM * len(en))
    difference = rankdata(-en) - rankdata(-ja)
    shuffled = np.random.default_rng(0).permutation(len(en))
    ordered = shuffled[np.argsort(difference[shuffled], kind="stable")][trim : len(en) - trim]
    middle = ordered[size:-size]
    similar = middle[np.argsort(np.abs(difference[middle]), kind="stable")]
    return {"en_high": ordered[:size], "ja_high": ordered[::-1][:size], "sim": similar[:size]}
