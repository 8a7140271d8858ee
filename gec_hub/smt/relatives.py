"""More candidates for single words than the paper has.

In a small corpus a word's nearest phrases are nearly all phrases that contain it, which leaves no way
from "is" to "are", or from "problem" to "problems".
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from os.path import commonprefix

import numpy as np

_WINDOW, _ENDING, _MOST = 30, 3, 5


def _share_a_stem(first: str, second: str) -> bool:
    """One's last letter and up to three of the other's may differ, as in "use" and "using"."""
    stem = len(commonprefix([first, second]))  # noqa: RUF071 (these are words, not paths)
    shorter, longer = sorted((len(first), len(second)))
    return stem >= max(shorter - 1, 1 + first.isascii() * (shorter > 1)) and longer - stem <= _ENDING


def other_forms(
    sources: Sequence[str], targets: Sequence[str], source_vectors: np.ndarray, target_vectors: np.ndarray
) -> Iterator[tuple[int, int]]:
    """For each source word, the nearest few target words with its stem, as a pair of rows."""
    order = sorted(range(len(targets)), key=targets.__getitem__)
    listed = [targets[row] for row in order]
    for row, word in enumerate(sources):
        place = bisect_left(listed, word)
        around = order[max(0, place - _WINDOW) : place + _WINDOW]
        forms = [other for other in around if _share_a_stem(word, targets[other])]
        for index in (target_vectors[forms] @ source_vectors[row]).argsort()[-_MOST:]:
            yield row, forms[index]
