"""Sentence vectors for reranking: the mean of word2vec's vectors, or of a Hub encoder's last layer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from gec_hub.retrieval.index import Index, Sentences
from gec_hub.retrieval.tables import Array

Encoder = Callable[[Sequence[str]], Array]
_SIZE = 64
_TRAINING_WORDS, _MOST_EPOCHS = 12_000_000, 10
_BATCH = 4096


def quantise(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.rint(127 * vectors / np.maximum(lengths, 1e-9)).astype(np.int8)


def batches(count: int) -> Iterator[Array]:
    return (np.arange(start, min(start + _BATCH, count)) for start in range(0, count, _BATCH))


@dataclass
class _Corpus:
    """Both sides of every `step`th pair, as lists of folded numbers."""

    sides: Sequence[Sentences]
    step: int

    def __iter__(self) -> Iterator[list[int]]:
        for pairs in batches(len(self.sides[0].starts) - 1):
            for side in self.sides:
                words, starts = side.joined(pairs[:: self.step])
                yield from (sentence.tolist() for sentence in np.split(words, starts[1:]))


def train_word2vec(sources: Sentences, targets: Sentences) -> Array:
    """A row for each folded word, of zeros where it was not seen. One thread keeps the result repeatable.

    The vectors are centred, since those of a small corpus all point nearly the same way.
    """
    from gensim.models import Word2Vec

    length = len(sources.codes) + len(targets.codes)
    corpus = _Corpus([sources, targets], -(-length // _TRAINING_WORDS))
    epochs = min(_MOST_EPOCHS, max(1, _TRAINING_WORDS // length))
    model = Word2Vec(corpus, vector_size=_SIZE, min_count=1, workers=1, epochs=epochs, seed=0)
    vectors = np.zeros((sources.folded.max() + 1, _SIZE), np.float16)
    vectors[model.wv.index_to_key] = model.wv.vectors - model.wv.vectors.mean(0)
    vectors[:2] = 0
    return vectors


def mean_vectors(word_vectors: Array, sentences: Sentences, pairs: Array) -> Array:
    from scipy.sparse import csr_array

    words, starts = sentences.joined(pairs)
    bags = csr_array(
        (np.ones(len(words), np.float32), words, [*starts, len(words)]), (len(pairs), len(word_vectors))
    )
    return bags @ word_vectors


def load_encoder(name: str | None) -> Encoder | None:
    """torch is imported only for an index that has an encoder."""
    return import_module("gec_hub.checkpoints.texts").Embedder(name) if name else None


class Reranker:
    def __init__(self, index: Index):
        self.index = index
        self.encoder = load_encoder(index.manifest.get("encoder"))

    def vector(self, text: str, numbers: Sequence[int]) -> Array:
        if self.encoder:
            vector = self.encoder([text])[0]
        else:
            vector = self.index.arrays["word_vectors"][list(numbers)].sum(0, dtype=np.float32)
        return vector / max(np.linalg.norm(vector), 1e-9)

    def cosines(self, vector: Array, pairs: Array) -> Array:
        rows = self.index.arrays["vectors"][pairs].astype(np.float32)
        return rows @ vector / np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(1)
