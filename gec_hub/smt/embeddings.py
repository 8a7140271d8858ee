"""Skip-gram vectors of frequent 1- to 3-grams (Artetxe et al. 2018), and word classes.

gensim runs on one thread, since more would make the result differ from run to run.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gec_hub.core import InputError
from gec_hub.smt.phrases import keys_of, ranges, room, rows_of
from gec_hub.smt.settings import Settings

_WINDOW, _NEGATIVE, _SAMPLE, _RATE = 5, 10, 1e-4, 0.025
_MOST_OCCURRENCES = 200
_REACH = 3
"""The mean of the windows that word2vec draws."""


class Embeddings(NamedTuple):
    phrases: np.ndarray
    """The words come first, the commonest of them first."""
    vectors: np.ndarray

    @property
    def word_count(self) -> int:
        return int(np.count_nonzero(np.count_nonzero(self.phrases, axis=1) == 1))


@dataclass
class _Sentences:
    lines: Sequence[str]

    def __iter__(self) -> Iterator[list[str]]:
        return map(str.split, self.lines)


def _require_words(model: Any, settings: Settings) -> None:
    if len(model.wv) < 2:
        raise InputError(
            f"hardly a word occurs {settings.min_count} times; give more text, or lower min_count"
        )


def train_words(lines: Sequence[str], settings: Settings, start: Any = None) -> Any:
    """A skip-gram model. Words that the model `start` has begin with its vectors."""
    from gensim.models import Word2Vec

    model = Word2Vec(
        vector_size=settings.dimensions,
        sg=1,
        window=_WINDOW,
        negative=_NEGATIVE,
        sample=_SAMPLE,
        min_count=settings.min_count,
        max_final_vocab=settings.vocabulary[0],
        workers=1,
        seed=settings.seed,
    )
    model.build_vocab(_Sentences(lines))
    _require_words(model, settings)
    if start is not None:
        shared = [word for word in model.wv.index_to_key if word in start.wv]
        ours, theirs = ([each.wv.key_to_index[word] for word in shared] for each in (model, start))
        model.wv.vectors[ours], model.syn1neg[ours] = start.wv.vectors[theirs], start.syn1neg[theirs]
    model.train(_Sentences(lines), total_examples=len(lines), epochs=settings.epochs)
    return model


def _frequent(
    ids: np.ndarray, usable: np.ndarray, length: int, settings: Settings, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Where the commonest n-grams occur, n-gram after n-gram, and how many of its places each has."""
    starts = rng.permutation(np.flatnonzero(room(ids) >= length))
    starts = starts[usable[rows_of(ids, starts, length, length)].all(axis=1)]
    keys = keys_of(rows_of(ids, starts, length, length))
    order = keys.argsort(kind="stable")
    _, first, counts = np.unique(keys[order], return_index=True, return_counts=True)
    chosen = (-counts).argsort(kind="stable")[: settings.vocabulary[length - 1]]
    chosen = chosen[counts[chosen] >= settings.min_count]
    sizes = np.minimum(counts[chosen], _MOST_OCCURRENCES)
    return starts[order[ranges(first[chosen], sizes)]], sizes


def _contexts(ids: np.ndarray, starts: np.ndarray, length: int) -> np.ndarray:
    """The words around each occurrence, and 0 outside its sentence."""
    offsets = np.r_[-_REACH:0, length : length + _REACH]
    places = starts[:, None] + offsets
    left = room(ids)
    inside = (places >= 0) & (left.take(places, mode="clip") + offsets == left[starts, None])
    return ids.take(places, mode="clip") * inside


def embed_phrases(model: Any, ids: np.ndarray, words: list[str], settings: Settings) -> Embeddings:
    """An n-gram starts as the mean of its words, and learns to predict the words around it.

    The context vectors stay as the words left them, which is gensim's inference of a document's vector.
    """
    from gensim.models.doc2vec_inner import train_document_dbow

    model.dv, model.dm_tag_count = model.wv, 1
    rng, width = np.random.default_rng(settings.seed), len(settings.vocabulary)
    rank = np.array([model.wv.key_to_index.get(word, -1) for word in words])
    texts, unlocked = np.array(words, object), np.ones(1, np.float32)
    known = np.flatnonzero(rank >= 0)
    phrases, vectors = [rows_of(known, rank[known].argsort(), 1, width)], [model.wv.vectors]
    for length in range(2, width + 1):
        starts, sizes = _frequent(ids, rank >= 0, length, settings, rng)
        ends = sizes.cumsum()
        phrases.append(rows_of(ids, starts[ends - 1], length, width))
        vectors.append(model.wv.vectors[rank[phrases[-1][:, :length]]].mean(axis=1))
        contexts = _contexts(ids, starts, length)
        options = {"learn_hidden": False, "doctag_vectors": vectors[-1], "doctags_lockf": unlocked}
        for index, (size, end) in enumerate(zip(sizes.tolist(), ends.tolist(), strict=True)):
            context = texts[contexts[end - size : end].ravel()].tolist()
            for epoch in range(settings.epochs):
                train_document_dbow(model, context, [index], _RATE * (1 - epoch / settings.epochs), **options)
    return Embeddings(np.concatenate(phrases), np.concatenate(vectors))


def word_classes(lines: Sequence[str], settings: Settings) -> dict[str, str]:
    """k-means over fastText vectors. Half of the classes are the commonest words, one each."""
    from gensim.models import FastText
    from sklearn.cluster import KMeans

    model = FastText(
        vector_size=48,
        window=2,
        min_count=settings.min_count,
        min_n=3,
        max_n=3,
        bucket=100_000,
        workers=1,
        seed=settings.seed,
    )
    model.build_vocab(_Sentences(lines))
    _require_words(model, settings)
    model.train(_Sentences(lines), total_examples=len(lines), epochs=settings.epochs)
    own = min(settings.classes, len(model.wv)) // 2
    rest = model.wv.get_normed_vectors()[own:]
    clusters = KMeans(min(settings.classes - own, len(rest)), max_iter=30, random_state=settings.seed)
    numbers = [*range(own), *(own + clusters.fit_predict(rest)).tolist()]
    return {word: f"c{number}" for word, number in zip(model.wv.index_to_key, numbers, strict=True)}
