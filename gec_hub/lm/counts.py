"""How often each n-gram occurs in a corpus."""

from collections.abc import Iterable, Iterator

import numpy as np

from gec_hub.core.jit import kernel
from gec_hub.formats.folders import Manifest, new_folder
from gec_hub.formats.lines import StrPath
from gec_hub.lm.arcs import CONTEXT, TARGET, VALUE, find
from gec_hub.lm.counting import Level, check_order, count_ngrams
from gec_hub.lm.encoder import Encoder
from gec_hub.lm.table import NgramTable
from gec_hub.lm.vocabulary import split


@kernel("the count lookup")
def _lookup(arcs: np.ndarray, bounds: np.ndarray, ngrams: np.ndarray) -> np.ndarray:
    counts = np.zeros(len(ngrams), np.int64)
    for index in range(len(ngrams)):
        row = np.int64(ngrams[index, 0])
        for length in range(1, ngrams.shape[1]):
            row = find(arcs, arcs[row, TARGET], ngrams[index, length], bounds[length], bounds[length + 1])
            if not arcs[row, CONTEXT]:
                break
        counts[index] = arcs[row, VALUE]
    return counts


def count_corpus(lines: Iterable[str], encoder: Encoder, order: int) -> list[Level]:
    check_order(order)
    ids = encoder.read_corpus(lines)
    return count_ngrams(ids, len(encoder.symbols), order)


class NgramCounts(NgramTable):
    """`NgramCounts(folder)` opens counts that `build` wrote. Lines are wrapped in `<s>` and `</s>`.

    Args:
        folder: the counts' folder.
    """

    MANIFEST = Manifest("gec-ngram-counts", "gec-hub lm count")

    @classmethod
    def build(
        cls, lines: Iterable[str], folder: StrPath, order: int, encoder: Encoder | None = None
    ) -> "NgramCounts":
        encoder = encoder or Encoder()
        with new_folder(folder) as partial:
            levels = count_corpus(lines, encoder, order)
            sizes = [len(level.words) for level in levels]
            cls._write(partial, encoder, sizes, ((level, None) for level in levels))
        return cls(folder)

    def lookup(self, ngrams: np.ndarray) -> np.ndarray:
        """The count of each row of symbol ids."""
        if not 1 <= ngrams.shape[1] <= self.order:
            raise ValueError(f"these counts are of 1 to {self.order} symbols, not {ngrams.shape[1]}")
        return _lookup(self._arcs, self._bounds, np.ascontiguousarray(ngrams, np.uint32))

    def __getitem__(self, ngram: str) -> int:
        """The count of an n-gram whose words are separated by spaces."""
        return int(self.lookup(self.encoder.ids(split(ngram))[None])[0])

    def items(self) -> Iterator[tuple[str, int]]:
        symbols = np.array(self.encoder.symbols.words(), object)
        for ngrams, arcs in self.ngrams():
            seen = arcs[:, VALUE] > 0
            yield from zip(
                map(" ".join, symbols[ngrams[seen]].tolist()), arcs[seen, VALUE].tolist(), strict=True
            )
