"""Word alignment: fast_align's model (Dyer et al. 2013) in both directions, joined by grow-diag-final-and.

Each sentence pair has a matrix of cells, source word by target word, which holds the number of that
pair of words. Both sentences end in END, which stands for the empty word.
"""

import numpy as np
from scipy.special import digamma

from gec_hub.core.jit import kernel
from gec_hub.lm.arcs import Numbering
from gec_hub.lm.protocol import offsets_of
from gec_hub.smt.phrases import line_offsets, ranges

_ITERATIONS, _EMPTY, _PRIOR = 5, 0.08, 0.01
_TENSION = 8.0
"""Twice fast_align's starting value, since corrections seldom reorder."""
_SAME = 1.0
"""The prior count of a word with itself, without which rare words align to their neighbours."""
_BLOCK = 1 << 16


@kernel("the word aligner")
def _expect(cells: np.ndarray, shapes: np.ndarray, table: np.ndarray, out: tuple) -> None:
    """Add up expected counts, and note the likeliest given word, or -1, for each word made.

    A row of `shapes` is a matrix's start, then the given side's length and stride, then the made side's.
    """
    counts, best, weights = out
    position = 0
    for row in range(len(shapes)):
        start, n, m = shapes[row, 0], shapes[row, 1] - 1, shapes[row, 3] - 1
        for j in range(m):
            base, nearness = start + j * shapes[row, 4], 0.0
            for i in range(n):
                weights[i] = np.exp(-_TENSION * abs((i + 1) / n - (j + 1) / m))
                nearness += weights[i]
            total = top = weights[n] = (
                table[cells[base + n * shapes[row, 2]]] * nearness * _EMPTY / (1 - _EMPTY)
            )
            for i in range(n):
                weights[i] *= table[cells[base + i * shapes[row, 2]]]
                total += weights[i]
                if weights[i] > top:
                    top, best[position] = weights[i], i
            for i in range(n + 1):
                counts[cells[base + i * shapes[row, 2]]] += weights[i] / total
            position += 1
        position += 1


def _cells(source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every cell's number, and the two words of each number."""
    offsets = line_offsets(target)
    sentence_of = np.repeat(np.arange(len(offsets) - 1), np.diff(line_offsets(source)))
    numbering, blocks, pairs = Numbering(1 << 16), [], []
    for start in range(0, len(source), _BLOCK):
        sentences, known = sentence_of[start : start + _BLOCK], len(numbering)
        sizes = offsets[sentences + 1] - offsets[sentences]
        left, right = (
            np.repeat(source[start : start + _BLOCK], sizes),
            target[ranges(offsets[sentences], sizes)],
        )
        blocks.append(numbering.add(left, right, np.zeros(len(left), np.bool_)))
        new = np.flatnonzero(blocks[-1] >= known)
        pairs.append(np.empty((2, len(numbering) - known), np.uint32))
        pairs[-1][:, blocks[-1][new] - known] = left[new], right[new]
    return np.concatenate(blocks), np.concatenate(pairs, axis=1)


def _one_way(cells: np.ndarray, shapes: np.ndarray, given: np.ndarray, same: np.ndarray) -> np.ndarray:
    """Expectation maximisation with a sparse Dirichlet prior, as variational Bayes."""
    table = np.where(same, 1.0, _PRIOR)
    for _ in range(_ITERATIONS):
        counts, best = np.where(same, _SAME, _PRIOR), np.full(shapes[:, 3].sum(), -1)
        _expect(cells, shapes, table, (counts, best, np.empty(shapes[:, 1].max())))
        table = np.exp(digamma(counts) - digamma(np.bincount(given, counts))[given])
    return best


def _grow(links: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """From the `chosen` links, add neighbours that reach a new word, and then links between two new words.

    Only the few links on which the two directions disagree are visited.
    """
    kept = set(
        map(tuple, links[np.isin(links[:, 0], links[~chosen, 0, None] + [-1, 0, 1]) & chosen].tolist())
    )
    sources, targets = (np.bincount(side[chosen], minlength=side.max() + 1) > 0 for side in links.T)
    around = [(a, b) for a in (-1, 0, 1) for b in (-1, 0, 1)]
    waiting = [(i, j) for i, j in links[~chosen].tolist()]
    added: list[tuple[int, int]] = []
    for final in (False, True):
        before = -1
        while len(added) > before:
            before = len(added)
            for i, j in waiting:
                new = 2 - int(sources[i]) - int(targets[j])
                if new == 2 if final else new and any((i + a, j + b) in kept for a, b in around):
                    sources[i] = targets[j] = True
                    kept.add((i, j))
                    added.append((i, j))
            waiting = [(i, j) for i, j in waiting if not (sources[i] and targets[j])]
    return np.concatenate([links[chosen], np.array(added, np.int64).reshape(-1, 2)])


def align(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The links as sorted rows of a position in each corpus. Each END is linked to its counterpart."""
    cells, pairs = _cells(source, target)
    source_offsets, target_offsets = line_offsets(source), line_offsets(target)
    n, m = np.diff(source_offsets), np.diff(target_offsets)
    starts, ones, same = offsets_of(n * m)[:-1], np.ones_like(n), pairs[0] == pairs[1]
    to_source = _one_way(cells, np.stack([starts, n, m, m, ones], axis=1), pairs[0], same)
    to_target = _one_way(cells, np.stack([starts, m, ones, n, m], axis=1), pairs[1], same)
    i, j = np.flatnonzero(to_target >= 0), np.flatnonzero(to_source >= 0)
    forward = (to_source + np.repeat(source_offsets[:-1], m))[j] << 32 | j
    backward = i << 32 | (to_target + np.repeat(target_offsets[:-1], n))[i]
    ends = (source_offsets[1:] - 1) << 32 | target_offsets[1:] - 1
    keys, votes = np.unique(np.concatenate([forward, backward, ends, ends]), return_counts=True)
    links = _grow(np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1), votes == 2)
    return links[np.lexsort(links.T[::-1])]
