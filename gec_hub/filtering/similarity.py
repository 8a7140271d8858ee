"""How closely the two sides of a pair agree, by their embeddings."""

from collections.abc import Sequence

import numpy as np

from gec_hub.checkpoints.texts import Embedder


def similarities(name: str, first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    """The cosine between the mean token states of each pair, from a multilingual sentence encoder."""
    embed = Embedder(name)
    return (embed(first) * embed(second)).sum(1, dtype=np.float64)
