"""Two sets of vectors into one space, without a dictionary: self-learning as in Artetxe et al. (2018)."""

import numpy as np

_WORDS = 4000
"""The commonest words on each side, from which the mapping is learnt."""
_NEIGHBOURS, _GAIN, _PATIENCE = 10, 1e-4, 15

Dictionary = tuple[np.ndarray, np.ndarray]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def _normalise(vectors: np.ndarray) -> np.ndarray:
    vectors = unit(vectors)
    return unit(vectors - vectors.mean(axis=0))


def _best(similarities: np.ndarray, keep: float, rng: np.random.Generator) -> np.ndarray:
    """Each column's best row by CSLS, among a random share `keep` of them."""
    count = min(_NEIGHBOURS, similarities.shape[1])
    crowding = np.partition(similarities, -count, axis=1)[:, -count:].mean(axis=1, keepdims=True)
    scores = similarities - crowding / 2
    if keep < 1:
        scores[rng.random(scores.shape, np.float32) >= keep] = -np.inf
    return scores.argmax(axis=0)


def _induce(x: np.ndarray, z: np.ndarray, keep: float, rng: np.random.Generator) -> tuple[Dictionary, float]:
    """The matches in both directions, and the mean similarity of nearest neighbours."""
    similarities = x @ z.T
    sources = np.concatenate([np.arange(len(x)), _best(similarities, keep, rng)])
    targets = np.concatenate([_best(z @ x.T, keep, rng), np.arange(len(z))])
    return (sources, targets), float(similarities.max(axis=0).mean() + similarities.max(axis=1).mean()) / 2


def _profiles(vectors: np.ndarray) -> np.ndarray:
    """Each word's sorted similarities to the others, which no rotation changes."""
    u, s, _ = np.linalg.svd(vectors, full_matrices=False)
    return _normalise(np.sort((u * s) @ u.T, axis=1))


def _self_learn(
    x: np.ndarray, z: np.ndarray, dictionary: Dictionary, keep: float, rng: np.random.Generator
) -> Dictionary:
    """Rotate to fit the dictionary and induce a new one, with less chance each time that progress stops."""
    best, stalled = -1.0, 0
    while True:
        u, _, vt = np.linalg.svd(x[dictionary[0]].T @ z[dictionary[1]])
        dictionary, objective = _induce(x @ (u @ vt), z, keep, rng)
        if objective > best + _GAIN:
            best, stalled = objective, 0
        elif keep == 1:
            return dictionary
        elif (stalled := stalled + 1) == _PATIENCE:
            keep, stalled = min(1.0, 2 * keep), 0


def _whitening(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    _, s, vt = np.linalg.svd(vectors, full_matrices=False)
    s = np.maximum(s, 1e-3 * s[0])
    return (vt.T / s) @ vt, (vt.T * s) @ vt


def map_spaces(
    source: np.ndarray, target: np.ndarray, words: tuple[int, int], identical: Dictionary | None, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Unit vectors in the shared space. Each side's first rows are its `words`, the commonest first.

    Learning starts from the `identical` rows, or with None from the shapes of the two spaces alone.
    """
    rng, source, target = np.random.default_rng(seed), _normalise(source), _normalise(target)
    x, z = source[: min(words[0], _WORDS)], target[: min(words[1], _WORDS)]
    if identical is None:
        size = min(len(x), len(z))
        first = _induce(_profiles(x[:size]), _profiles(z[:size]), 1, rng)[0]
    else:
        u, _, vt = np.linalg.svd(source[identical[0]].T @ target[identical[1]])
        first = _induce(x @ (u @ vt), z, 1, rng)[0]
    rows, columns = _self_learn(x, z, first, 0.1 if identical is None else 1, rng)
    # Whiten, rotate both, stress the dimensions in which the sides agree, and undo the whitening.
    (x_white, x_back), (z_white, z_back) = _whitening(x[rows]), _whitening(z[columns])
    u, s, vt = np.linalg.svd((x[rows] @ x_white).T @ (z[columns] @ z_white))
    x_map, z_map = (
        (white @ turn * np.sqrt(s)) @ (turn.T @ back @ turn)
        for white, turn, back in ((x_white, u, x_back), (z_white, vt.T, z_back))
    )
    return unit(source @ x_map), unit(target @ z_map)
