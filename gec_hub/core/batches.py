"""Work in portions: batches of a stream, and the processes of a launch."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")


def batched(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch


def is_launch() -> bool:
    """Whether `accelerate launch` or `torchrun` started several processes. Asking imports neither."""
    return int(os.environ.get("WORLD_SIZE", 1)) > 1
