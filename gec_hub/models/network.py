"""A network as prediction sees it: arrays in and arrays out, whether torch or ONNX Runtime runs it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, TypeVar

import numpy as np

Arrays = Mapping[str, np.ndarray]
_Row = TypeVar("_Row")
_Result = TypeVar("_Result")


class Network(Protocol):
    workers: int
    """How many threads may call it at once."""
    frozen: bool
    """Whether its weights are sure to stay as they are."""

    def batches(self, lengths: Sequence[int]) -> Iterable[list[int]]:
        """Which rows to run together, given the subwords of each."""

    def __call__(self, inputs: Arrays) -> Arrays:
        """The model's outputs by name, from its arguments by name. Numbers come back in 32 bits."""

    def buffer(self, name: str) -> np.ndarray:
        """A tensor that is saved with the weights, such as a table that decoding reads."""


def in_batches(
    network: Network,
    rows: Sequence[_Row],
    lengths: Sequence[int],
    run: Callable[[list[_Row]], Iterable[_Result]],
) -> list[_Result]:
    """One result for each row, in order. `run` calls the network on a batch, perhaps in several threads."""
    batches = list(network.batches(lengths))

    def results(batch: list[int]) -> list[tuple[int, _Result]]:
        return list(zip(batch, run([rows[index] for index in batch]), strict=True))

    if min(network.workers, len(batches)) > 1:
        with ThreadPoolExecutor(network.workers) as pool:
            done = list(pool.map(results, batches))
    else:
        done = list(map(results, batches))
    found = dict(pair for batch in done for pair in batch)
    return [found[index] for index in range(len(rows))]


def padded(rows: Sequence[Sequence[int]], value: int) -> np.ndarray:
    array = np.full((len(rows), max(map(len, rows))), value, dtype=np.int64)
    for target, row in zip(array, rows, strict=True):
        target[: len(row)] = row
    return array


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)
