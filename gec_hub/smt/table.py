"""A phrase table: flat arrays, grouped by source phrase and memory-mapped."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gec_hub.formats.lines import read_lines
from gec_hub.lm.protocol import offsets_of
from gec_hub.smt.edit_counts import count_edits
from gec_hub.smt.phrases import keys_of

PHRASE_FEATURES = ("phrase", "inverse_phrase", "lexical", "inverse_lexical")
EPSILON = 0.001
"""The probability of a word that nothing translates to."""


class PhraseTable(NamedTuple):
    words: list[str]
    sources: np.ndarray
    """The distinct source phrases, in the order of their `keys`."""
    keys: np.ndarray
    first: np.ndarray
    """Source s has the pairs from `first[s]` up to `first[s + 1]`."""
    targets: np.ndarray
    """The distinct target phrases."""
    target_of: np.ndarray
    """For each pair, as are the rest."""
    scores: np.ndarray
    """The natural logarithms of `PHRASE_FEATURES`."""
    edits: np.ndarray
    operations: np.ndarray
    """Symbols of the operation sequence model, padded with -1. An induced table has no columns here."""

    @classmethod
    def assemble(
        cls,
        words: list[str],
        phrases: tuple[np.ndarray, np.ndarray],
        pairs: tuple[np.ndarray, np.ndarray],
        scores: np.ndarray,
        operations: np.ndarray | None = None,
    ) -> "PhraseTable":
        """`phrases` are the distinct source and target phrases, and `pairs` index them."""
        (used, source_of), (kept, target_of) = (np.unique(side, return_inverse=True) for side in pairs)
        sources, targets = phrases[0][used], phrases[1][kept]
        keys = keys_of(sources)
        by_key = keys.argsort()
        sources, source_of = sources[by_key], by_key.argsort()[source_of]
        order = source_of.argsort(kind="stable")
        source_of, target_of = source_of[order], target_of[order].astype(np.int32)
        return cls(
            words,
            sources,
            keys[by_key],
            offsets_of(np.bincount(source_of)),
            targets,
            target_of,
            scores.astype(np.float16)[order],
            count_edits(words, sources, targets, source_of, target_of),
            np.empty((len(order), 0), np.int32) if operations is None else operations[order],
        )

    def find(self, rows: np.ndarray) -> np.ndarray:
        """Each phrase's index among the sources, or -1."""
        keys = keys_of(rows)
        found = self.keys.searchsorted(keys)
        return np.where(self.keys.take(found, mode="clip") == keys, found, -1)

    def entries(self) -> Iterator[tuple[str, str, int]]:
        """Each pair's source, target and index."""

        def text(row: np.ndarray) -> str:
            return " ".join(self.words[word] for word in row if word)

        for index, source in enumerate(map(text, self.sources)):
            for pair in range(self.first[index], self.first[index + 1]):
                yield source, text(self.targets[self.target_of[pair]]), pair

    def save(self, folder: Path) -> None:
        (folder / "words.txt").write_text("".join(f"{word}\n" for word in self.words), "utf-8")
        for name in self._fields[1:]:
            np.save(folder / f"{name}.npy", getattr(self, name))

    @classmethod
    def load(cls, folder: Path) -> "PhraseTable":
        arrays = (np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in cls._fields[1:])
        table = cls(read_lines(folder / "words.txt"), *arrays)
        pairs = {table.first[-1], *map(len, (table.target_of, table.scores, table.edits, table.operations))}
        if len(pairs) > 1 or table.targets.max() >= len(table.words):
            raise ValueError("the phrase table's files do not belong together")
        return table
