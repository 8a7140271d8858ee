"""The folder that holds counts or a model: flat arrays, written an order at a time and memory-mapped."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, ClassVar

import numpy as np

from gec_hub.core import InputError, LimitError
from gec_hub.formats.folders import Manifest
from gec_hub.formats.lines import StrPath
from gec_hub.lm.arcs import CONTEXT, NONE, TARGET, WORD, capacity, place
from gec_hub.lm.counting import Level
from gec_hub.lm.encoder import Encoder
from gec_hub.lm.protocol import offsets_of

_BLOCK = 1 << 16


def _layout(sizes: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Where each order's arcs start, and where each length's contexts do."""
    bounds = offsets_of([capacity(size) for size in sizes])
    if bounds[-1] >= NONE:
        raise LimitError(f"{sum(sizes):,} n-grams are more than a model holds; lower the order")
    return bounds, offsets_of([1, *sizes[:-1]])


@contextmanager
def _array_file(path: Path, rows: int, columns: int) -> Iterator[IO[bytes]]:
    with path.open("wb") as file:
        header = {"descr": np.dtype(np.uint32).str, "fortran_order": False, "shape": (int(rows), columns)}
        np.lib.format.write_array_header_1_0(file, header)
        yield file


def _arcs(level: Level, length: int, bounds: np.ndarray, bases: np.ndarray) -> np.ndarray:
    """The table of the n-grams whose context has `length` words."""
    base = np.uint32(bases[length])
    if length + 2 < len(bases):
        targets = np.arange(bases[length + 1], bases[length + 2], dtype=np.uint32)
    else:
        targets = level.suffixes + base
    columns = level.prefixes + base, level.words, level.values.view(np.uint32), targets
    arcs = np.zeros((bounds[length + 1] - bounds[length], 4), np.uint32)
    if length:
        place(arcs, *columns)
    else:
        arcs[: len(targets)] = np.stack(columns, axis=1)
    return arcs


class NgramTable:
    """What counts and models share: a vocabulary, and one value for each n-gram."""

    MANIFEST: ClassVar[Manifest]

    def __init__(self, folder: StrPath):
        self.folder = Path(folder)
        config = self.MANIFEST.read(self.folder)
        try:
            self.sizes: list[int] = config["sizes"]
            self.encoder = Encoder.load(self.folder, config)
            self._bounds, self._bases = _layout(self.sizes)
            self._open()
            if len(self.encoder.symbols) != self.sizes[0]:
                raise ValueError("symbols.txt has the wrong length")
        except (OSError, EOFError, KeyError, ValueError) as error:
            raise InputError(f"this folder is damaged ({error}); build it again", folder) from error

    def _open(self) -> None:
        self._arcs = self._map("arcs.npy", self._bounds[-1], 4)

    def _map(self, name: str, rows: int, columns: int) -> np.ndarray:
        array = np.load(self.folder / name, mmap_mode="r")
        if array.shape != (rows, columns) or array.dtype != np.uint32:
            raise ValueError(f"{name} has the wrong shape")
        return np.asarray(array)

    def __reduce__(self) -> tuple[Any, ...]:
        """Worker processes map the same files."""
        return type(self), (self.folder,)

    @property
    def order(self) -> int:
        return len(self.sizes)

    @classmethod
    def _write(
        cls,
        folder: Path,
        encoder: Encoder,
        sizes: list[int],
        orders: Iterable[tuple[Level, np.ndarray | None]],
    ) -> None:
        """`orders` gives each level and, for a model, the back-off weights of the level below."""
        bounds, bases = _layout(sizes)
        shorter = np.zeros(1, np.uint32)
        with (
            _array_file(folder / "arcs.npy", bounds[-1], 4) as arcs,
            _array_file(folder / "states.npy", bases[-1], 2) as states,
        ):
            for length, (level, backoffs) in enumerate(orders):
                if backoffs is not None:
                    np.stack([backoffs.view(np.uint32), shorter], axis=1).tofile(states)
                _arcs(level, length, bounds, bases).tofile(arcs)
                shorter = level.suffixes + np.uint32(bases[length])
        if backoffs is None:
            (folder / "states.npy").unlink()
        cls.MANIFEST.write(folder, {"sizes": sizes, **encoder.save(folder)})

    def ngrams(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Blocks of n-grams as rows of symbol ids, with their arcs, from the lowest order up."""
        parents, words = np.zeros((2, self._bases[-1]), np.uint32)
        for length in range(self.order):
            arcs = self._arcs[self._bounds[length] : self._bounds[length + 1]]
            rows = np.flatnonzero(arcs[:, CONTEXT]) if length else np.arange(self.sizes[0])
            keys = np.sort(arcs[rows, CONTEXT].astype(np.uint64) << np.uint64(32) | rows.astype(np.uint64))
            for start in range(0, len(keys), _BLOCK):
                block = arcs.take(keys[start : start + _BLOCK].astype(np.uint32), axis=0)
                columns, states = [block[:, WORD]], block[:, CONTEXT]
                if length + 1 < self.order:
                    parents[block[:, TARGET]], words[block[:, TARGET]] = states, columns[0]
                for _ in range(length):
                    columns.append(words.take(states))
                    states = parents.take(states)
                yield np.stack(columns[::-1], axis=1), block
