"""A list that is kept on disk, so that a corpus of any size takes eight bytes of memory for each item."""

import pickle
import weakref
from array import array
from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

Item = TypeVar("Item")

_IN_MEMORY = 1 << 24


class Spool(Generic[Item]):
    """Past 16 MB it moves to a temporary file with no name, which goes when the process does."""

    def __init__(self, items: Iterable[Item]):
        self._file = SpooledTemporaryFile(_IN_MEMORY, prefix="gec-hub-")  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets = array("Q", [0])
        for item in items:
            self._offsets.append(self._offsets[-1] + self._file.write(pickle.dumps(item)))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> Item:
        start, end = self._offsets[index], self._offsets[index + 1]
        self._file.seek(start)
        item: Item = pickle.loads(self._file.read(end - start))
        return item
