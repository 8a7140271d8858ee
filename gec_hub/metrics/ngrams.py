"""Counting the n-grams of many sentences' texts at once."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, count

import numpy as np


def count_ngrams(
    texts: Sequence[Sequence[Hashable]], slots: int, order: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each order: the sentence that each distinct n-gram is in, and its count in each slot.

    Each sentence has `slots` texts in a row, such as its source, its hypothesis and its references.
    """
    vocabulary: dict[Hashable, int] = defaultdict(count().__next__)
    tokens = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(texts)), np.int64)
    lengths = np.fromiter(map(len, texts), np.int64)
    owner, slot = np.divmod(np.repeat(np.arange(len(texts)), lengths), slots)
    starts = np.arange(len(tokens))
    remaining = np.repeat(lengths.cumsum(), lengths) - starts
    # An n-gram's number is made from that of its first n - 1 tokens, starting from its sentence's.
    grams, sentence = owner, np.arange(len(texts) // slots)
    for extra in range(order):
        fit = remaining[starts] > extra
        starts = starts[fit]
        keys, grams = np.unique(grams[fit] * len(vocabulary) + tokens[starts + extra], return_inverse=True)
        sentence = sentence[keys // max(len(vocabulary), 1)]
        yield (
            sentence,
            np.bincount(slot[starts] * len(keys) + grams, minlength=slots * len(keys)).reshape(slots, -1),
        )
