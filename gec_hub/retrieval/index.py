"""An index on disk: SQLite FTS5 finds pairs, and memory-mapped arrays hold them and their statistics."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from gec_hub.core import InputError
from gec_hub.formats.folders import Manifest
from gec_hub.formats.lines import StrPath
from gec_hub.retrieval.pairs import fold
from gec_hub.retrieval.results import Marked
from gec_hub.retrieval.tables import Array, ranges

MANIFEST = Manifest("gec-examples", "gec-hub examples index", "index.json", "format", "format_version")
DATABASE, WORDS = "terms.sqlite", "words.json"
ARRAYS = {
    "folded": "for each word as written, the number of its folded form",
    "sources": "every learner sentence's words, each as 2 × number + whether a space precedes it",
    "targets": "the same for the corrected sentences",
    "source_starts": "where each sentence starts; PAD boundary marks follow each",
    "target_starts": "the same",
    "edits": "rows of source start and end, target start and end, and change, in the pairs' order",
    "edit_starts": "each pair's first edit",
    "changes": "for each distinct original and correction, a column of `changes.Changes`",
    "instances": "for each edit, by change: a column of its pair, its number and four neighbours",
    "instance_starts": "each change's first instance",
    "candidates": "the commonest changes of each original, alone and beside a neighbour",
    "change_counts": "how often each change was made in each context",
    "word_counts": "how often each folded word occurs in the corrected sentences",
    "ngram_counts": "the same for two and three words",
    "vectors": "each learner sentence's unit vector, in 8 bits",
    "word_vectors": "word2vec's vector for each folded word, unless a Hub encoder made the vectors",
}
FILES = {MANIFEST.file, DATABASE, WORDS, *(f"{name}.npy" for name in ARRAYS)}
BOUNDARY, UNKNOWN, PAD = 0, 1, 2


class Sentences:
    """One side of all the pairs."""

    def __init__(self, codes: Array, starts: Array, folded: Array, words: Sequence[str]):
        self.codes, self.starts, self.folded, self.spellings = codes, starts, folded, words

    def lengths(self, pairs: Array) -> Array:
        return self.starts[pairs + 1] - self.starts[pairs] - PAD

    def joined(self, pairs: Array) -> tuple[Array, Array]:
        """The folded words of several sentences with boundary marks after each, and where each starts."""
        starts, ends = self.starts[pairs], self.starts[pairs + 1]
        return self.folded[self.codes[ranges(starts, ends)] >> 1], (ends - starts).cumsum() - (ends - starts)

    def _codes(self, pair: int) -> list[int]:
        return self.codes[self.starts[pair] : self.starts[pair + 1] - PAD].tolist()

    def words(self, pair: int) -> list[str]:
        return [self.spellings[code >> 1] for code in self._codes(pair)]

    def marked(self, pair: int, spans: Iterable[Sequence[int]]) -> Marked:
        """The sentence as it was written, with spans of words turned into spans of characters."""
        text, starts, ends = "", [], [0]
        for code in self._codes(pair):
            starts.append(len(text) + (code & 1))
            text += " " * (code & 1) + self.spellings[code >> 1]
            ends.append(len(text))
        return Marked(
            text, [(starts[start] if start < end else ends[end], ends[end]) for start, end in spans]
        )


def sides(arrays: Mapping[str, Array], words: Sequence[str]) -> list[Sentences]:
    """The learners' sentences, and the corrected ones."""
    return [
        Sentences(arrays[f"{side}s"], arrays[f"{side}_starts"], arrays["folded"], words)
        for side in ("source", "target")
    ]


class Index:
    """An open index. It stays whole if the folder is rebuilt meanwhile. Use it from one thread at a time.

    Args:
        folder: What `build` or `gec-hub examples index` wrote.
    """

    def __init__(self, folder: StrPath):
        self.manifest, path = MANIFEST.read(folder), Path(folder).resolve()
        try:
            self.language: str = self.manifest["language"]
            self.arrays = {name: np.asarray(np.load(path / f"{name}.npy", "r")) for name in ARRAYS}
            self.words: list[str] = json.loads((path / WORDS).read_bytes())
            address = f"{(path / DATABASE).as_uri()}?immutable=1"
            self.database = sqlite3.connect(address, uri=True, check_same_thread=False)
            self.find(["w0"], 1)
        except (OSError, ValueError, KeyError, EOFError, sqlite3.Error) as error:
            raise InputError(f"this index is damaged ({error}); build it again", folder) from error
        self.sources, self.targets = sides(self.arrays, self.words)

    def __len__(self) -> int:
        return len(self.sources.starts) - 1

    def close(self) -> None:
        self.database.close()

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(map(fold, self.words), self.arrays["folded"].tolist(), strict=True))

    def numbers(self, words: Iterable[str]) -> list[int]:
        """The words' folded numbers. Only numbers reach FTS5, so no text can be taken for its syntax."""
        return [self._numbers.get(fold(word), UNKNOWN) for word in words]

    def find(self, terms: Iterable[str], limit: int) -> list[int]:
        """The first pairs that have all the terms."""
        query = "SELECT rowid FROM pairs WHERE pairs MATCH ? LIMIT ?"
        return [pair for (pair,) in self.database.execute(query, (" ".join(terms), limit))]

    def edits(self, pair: int) -> list[list[int]]:
        starts = self.arrays["edit_starts"]
        return self.arrays["edits"][starts[pair] : starts[pair + 1]].tolist()


def source_term(word: int) -> str:
    return f"w{word}"


def target_term(word: int) -> str:
    return f"t{word}"


def target_bigram(first: int, second: int) -> str:
    return f"{first}x{second}"
