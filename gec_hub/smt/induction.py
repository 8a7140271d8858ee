"""A phrase table from vectors in one space (Katsumata 2020, section 3.2.2)."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from gec_hub.smt.embeddings import Embeddings
from gec_hub.smt.relatives import other_forms
from gec_hub.smt.table import EPSILON, PhraseTable

_GROUP, _CELLS, _SAMPLE = 8, 1 << 22, 20_000
_TEMPERATURES = (0.005, 1.0)


class Neighbours(NamedTuple):
    """Each row's nearest rows on the other side, in no order."""

    rows: np.ndarray
    cosines: np.ndarray

    def log_totals(self, temperature: float, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return logsumexp(self.cosines[rows] / np.float32(temperature), axis=1)


def nearest(queries: np.ndarray, vectors: np.ndarray, count: int) -> Neighbours:
    """Exactly: the `count` nearest lie within the `count` groups whose best member is nearest."""
    count, groups = min(count, len(vectors)), -(-len(vectors) // _GROUP)
    found = Neighbours(*(np.empty((len(queries), count), kind) for kind in (np.int32, np.float32)))
    size = max(128, _CELLS // len(vectors))
    padded = np.pad(vectors, [(0, groups * _GROUP - len(vectors)), (0, 0)])
    for start in range(0, len(queries), size):
        cosines = queries[start : start + size] @ padded.T
        cosines[:, len(vectors) :] = -np.inf
        peaks, kept = cosines.reshape(-1, _GROUP, groups).max(axis=1), min(count, groups)
        best = peaks.argpartition(-kept, axis=1)[:, None, -kept:]
        members = (best + groups * np.arange(_GROUP)[:, None]).reshape(len(cosines), -1)
        cosines = np.take_along_axis(cosines, members, axis=1)
        best = cosines.argpartition(-count, axis=1)[:, -count:]
        found.rows[start : start + size] = np.take_along_axis(members, best, axis=1)
        found.cosines[start : start + size] = np.take_along_axis(cosines, best, axis=1)
    return found


def fit_temperature(forward: Neighbours, backward: Neighbours) -> float:
    """The one at which each phrase is likeliest given its nearest neighbour, in both directions."""
    sides = []
    for own, other in ((forward, backward), (backward, forward)):
        rows, cosines = (array[:: -(-len(own.rows) // _SAMPLE)] for array in own)
        sides.append((cosines.max(axis=1), rows[np.arange(len(rows)), cosines.argmax(axis=1)], other))

    def loss(logarithm: float) -> float:
        temperature = np.exp(logarithm)
        return sum(
            (other.log_totals(temperature, given) - cosine / temperature).mean()
            for cosine, given, other in sides
        )

    fit = minimize_scalar(loss, bounds=np.log(_TEMPERATURES), method="bounded", options={"xatol": 0.01})
    return float(np.exp(fit.x))


class _Lexicon:
    """log p(word | word), by the same softmax among single words, and at least log ε."""

    def __init__(self, given: Embeddings, made: Embeddings, count: int, temperature: float):
        near = nearest(given.vectors[: given.word_count], made.vectors[: made.word_count], count)
        logs = near.cosines / temperature - near.log_totals(temperature)[:, None]
        rows, columns = np.nonzero(logs > np.log(EPSILON))
        keys = given.phrases[rows, 0].astype(np.int64) << 32 | made.phrases[near.rows[rows, columns], 0]
        order = keys.argsort()
        self._keys, self._logs = np.append(keys[order], 1 << 62), np.append(logs[rows, columns][order], 0)

    def weights(self, given: np.ndarray, made: np.ndarray) -> np.ndarray:
        """For each pair, the sum over the words made of the best that any given word does."""
        total = np.zeros(len(given), np.float32)
        for words in made.T:
            best = np.where(words > 0, np.log(EPSILON), 0)
            for others in given.T:
                rows = np.flatnonzero((words > 0) & (others > 0))
                keys = others[rows].astype(np.int64) << 32 | words[rows]
                found = self._keys.searchsorted(keys)
                listed = self._keys[found] == keys
                best[rows[listed]] = np.maximum(best[rows[listed]], self._logs[found[listed]])
            total += best
        return total


def _relatives(
    words: list[str], source: Embeddings, target: Embeddings, forward: Neighbours, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's `count` nearest words and its other forms, less those that `forward` has."""
    x, z = (side.vectors[: side.word_count] for side in (source, target))
    texts = [[words[word] for word in side.phrases[: side.word_count, 0]] for side in (source, target)]
    forms = np.array(list(other_forms(texts[0], texts[1], x, z)), np.int64).reshape(-1, 2)
    rows = np.arange(len(x))[:, None] << 32
    keys = np.concatenate([(rows | nearest(x, z, count).rows).ravel(), forms[:, 0] << 32 | forms[:, 1]])
    keys = np.setdiff1d(keys, rows | forward.rows[: len(x)])
    return keys >> 32, keys & 0xFFFFFFFF


def induce(
    words: list[str], source: Embeddings, target: Embeddings, count: int, relatives: int
) -> tuple[PhraseTable, float]:
    """The table of each source phrase's `count` neighbours, and the temperature of its probabilities."""
    forward = nearest(source.vectors, target.vectors, count)
    backward = nearest(target.vectors, source.vectors, count)
    temperature = fit_temperature(forward, backward)
    source_of = np.repeat(np.arange(len(forward.rows), dtype=np.int32), forward.rows.shape[1])
    target_of, cosines = forward.rows.ravel(), forward.cosines.ravel()
    if relatives:
        rows, columns = _relatives(words, source, target, forward, relatives)
        source_of, target_of = np.append(source_of, rows), np.append(target_of, columns)
        cosines = np.append(cosines, np.einsum("ij,ij->i", source.vectors[rows], target.vectors[columns]))
    logits = cosines / np.float32(temperature)
    sources, targets = source.phrases[source_of], target.phrases[target_of]
    scores = [
        logits - forward.log_totals(temperature)[source_of],
        logits - backward.log_totals(temperature)[target_of],
        _Lexicon(source, target, count, temperature).weights(sources, targets),
        _Lexicon(target, source, count, temperature).weights(targets, sources),
    ]
    phrases, pairs = (source.phrases, target.phrases), (source_of, target_of)
    return PhraseTable.assemble(words, phrases, pairs, np.stack(scores, axis=1)), temperature
