"""A stage's batches. Each is a function of the seed and its position, in every process and after a resume."""

import random
import zlib
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from gec_hub.models.family import Family, Pair, Row
from gec_hub.training.recipe import Stage
from gec_hub.training.sources import Pairs

_POOL, _POOL_BATCHES = 8192, 50


class Batch(NamedTuple):
    rows: list[Row]
    following: tuple[int, int]
    """Where the next batch is: its pool, and its place in that pool."""
    epochs: float
    """The passes over the data that are complete once this batch is."""


def bucket(rows: Sequence[Row], size: int, tokens: int | None) -> list[list[Row]]:
    """Batches of `size` rows, or of `tokens` padded positions, with rows of similar length together."""
    batches: list[list[Row]] = []
    for row in sorted(rows, key=lambda row: row.length):
        if not batches or (
            (len(batches[-1]) + 1) * row.length > tokens if tokens else len(batches[-1]) == size
        ):
            batches.append([])
        batches[-1].append(row)
    return batches


class Stream:
    """The sources, shuffled on each pass and mixed, in pools. A pool is sorted by length and cut up."""

    def __init__(self, stage: Stage, sources: Sequence[Pairs], seed: int):
        self.stage, self.sources, self.seed = stage, sources, f"{seed}:{stage.name}"
        self.size = sum(map(len, sources))
        weights = [
            Fraction(spec.weight or len(pairs)) for spec, pairs in zip(stage.data, sources, strict=True)
        ]
        self.shares = [weight / sum(weights) for weight in weights]
        self.pool_size = min(self.size, max(_POOL, _POOL_BATCHES * stage.batch_size))
        self.epochs = stage.epochs or (None if stage.steps or stage.minutes else 1.0)
        self._order = lru_cache(2 * len(sources))(self._shuffled)

    def _shuffled(self, source: int, epoch: int) -> np.ndarray:
        order = np.arange(len(self.sources[source]), dtype=np.uint32)
        # RandomState's stream is frozen across NumPy versions.
        np.random.RandomState(zlib.crc32(f"{self.seed}:{source}:{epoch}".encode())).shuffle(order)
        return order

    def pairs(self, start: int, end: int) -> Iterator[Pair]:
        """The stream's sentences [start, end), source by source."""
        for index, (source, share) in enumerate(zip(self.sources, self.shares, strict=True)):
            for draw in range(int(share * start), int(share * end)):
                epoch, place = divmod(draw, len(source))
                pair = source.draw(int(self._order(index, epoch)[place]), f"{self.seed}:{index}:{draw}")
                if pair.source:
                    yield pair

    def batches(self, family: Family, position: Sequence[int] = (0, 0)) -> Iterator[Batch]:
        first, skip = position
        total = max(1, round(self.epochs * self.size)) if self.epochs else None
        for pool in count(first):
            start, end = pool * self.pool_size, (pool + 1) * self.pool_size
            if total and start >= total:
                return
            end = min(end, total or end)
            shuffle = random.Random(f"{self.seed}:{pool}").shuffle
            rows = [row for row in family.encode(list(self.pairs(start, end))) if row.weight]
            shuffle(rows)
            batches = bucket(rows, self.stage.batch_size, self.stage.batch_tokens)
            shuffle(batches)
            for place in range(skip if pool == first else 0, len(batches)):
                seen = start + (end - start) * (place + 1) / len(batches)
                yield Batch(batches[place], (pool, place + 1), seen / self.size)
