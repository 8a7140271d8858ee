"""The decoder: a phrase table, n-gram models, and the weights of their features."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from gec_hub.core import InputError, LimitError, batched
from gec_hub.lm import NgramModel
from gec_hub.lm.protocol import offsets_of
from gec_hub.lm.vocabulary import END, SPECIALS
from gec_hub.smt.edit_counts import EDIT_FEATURES
from gec_hub.smt.phrases import line_offsets, ranges, room, rows_of
from gec_hub.smt.search import Options, score_alone, search
from gec_hub.smt.table import EPSILON, PHRASE_FEATURES, PhraseTable

OSM = "osm"
COPY = "copy"
"""The operation that copies a rare or unknown word."""
MAX_PIECES, MAX_BEAM, MAX_NBEST = 5000, 10_000, 1000
_OWN = (*PHRASE_FEATURES, *EDIT_FEATURES, "phrases", "words")
_BATCH = 512


class Hypothesis(NamedTuple):
    pieces: list[str]
    features: np.ndarray
    """In the order of `Decoder.features`."""


def _stack(*blocks: np.ndarray, width: int, fill: int) -> np.ndarray:
    padded = [np.pad(block, [(0, 0), (0, width - block.shape[1])], constant_values=fill) for block in blocks]
    return np.concatenate(padded, dtype=np.int32)


class Decoder:
    """The first of `models` is the main language model. The one named `osm` reads operations.

    Each source phrase keeps its `limit` best options, judged without context, and always its copy.
    """

    def __init__(self, table: PhraseTable, models: Mapping[str, NgramModel], beam: int = 50, limit: int = 20):
        if not (isinstance(beam, int) and 1 <= beam <= MAX_BEAM):
            raise InputError(f"the beam must be a whole number from 1 to {MAX_BEAM:,}, not {beam!r}")
        self.table, self.models, self.beam, self.limit = table, models, beam, limit
        self.features = (*_OWN, *models)
        self._ids = {word: index for index, word in enumerate(table.words)}
        self._words = np.array(table.words, object)
        self._symbols = {name: self._symbols_of(name, table.words) for name in models}
        for symbols in self._symbols.values():
            symbols[0] = -1
        self._lengths = np.count_nonzero(table.targets, axis=1)
        main = next(iter(models))
        self._alone = np.empty(len(table.targets), np.float32)
        score_alone(models[main].automaton, self._symbols[main][table.targets], self._alone)

    def _symbols_of(self, name: str, words: Sequence[str]) -> np.ndarray:
        """What a model reads for each word. The operation sequence model reads it as copied."""
        texts = [word if word == SPECIALS[END] else COPY for word in words] if name == OSM else words
        return self.models[name].encoder.ids(texts).astype(np.int32)

    def _features(self, pairs: np.ndarray) -> np.ndarray:
        table = self.table
        counts = np.stack([np.ones(len(pairs)), self._lengths[table.target_of[pairs]]], axis=1)
        return np.concatenate([table.scores[pairs], table.edits[pairs], counts], axis=1, dtype=np.float32)

    def _best_pairs(self, sources: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pairs that the sources keep, end to end, and how many each has. A source's copy is first."""
        table = self.table
        sizes = table.first[sources + 1] - table.first[sources]
        pairs = ranges(table.first[sources], sizes)
        estimates = np.einsum("ij,j->i", self._features(pairs), weights[: len(_OWN)])
        estimates += weights[len(_OWN)] * self._alone[table.target_of[pairs]]
        estimates[table.edits[pairs, 0] == 0] = np.inf
        order = np.lexsort((-estimates, np.repeat(np.arange(len(sources), dtype=np.int32), sizes)))
        kept = np.minimum(sizes, self.limit)
        return pairs[order[ranges(sizes.cumsum() - sizes, kept)]], kept

    def _matches(self, ids: np.ndarray) -> np.ndarray:
        """The source phrase at each position and of each length, or -1."""
        longest, left = self.table.sources.shape[1], room(ids)
        matches = np.full((len(ids), longest), -1)
        for length in range(1, longest + 1):
            starts = np.flatnonzero(left >= length)
            matches[starts, length - 1] = self.table.find(rows_of(ids, starts, length, length))
        return matches

    def _options(self, ids: np.ndarray, unknown: list[str], weights: np.ndarray) -> Options:
        """The table's options, and one that copies each word for which the table has none that does."""
        table, matches = self.table, self._matches(ids)
        sources, groups = np.unique(matches[matches >= 0], return_inverse=True)
        pairs, sizes = self._best_pairs(sources, weights)
        bounds = offsets_of(sizes)
        spans = np.zeros((*matches.shape, 2), np.int64)
        spans[matches >= 0] = np.stack([bounds[groups], bounds[groups + 1]], axis=1)

        # Such a word's options are laid out again, after the others, with the copy in front.
        copies = np.append(table.edits[pairs, 0] == 0, False)
        lacking = np.flatnonzero((matches[:, 0] < 0) | ~copies[spans[:, 0, 0]])
        words, at, word_of = np.unique(ids[lacking], return_index=True, return_inverse=True)
        starts, ends = spans[lacking[at], 0].T
        again = ranges(starts - 1, ends - starts + 1)
        bounds = offsets_of(ends - starts + 1)
        again[bounds[:-1]] = len(pairs) + np.arange(len(words))
        spans[lacking, 0] = len(pairs) + np.stack([bounds[word_of], bounds[word_of + 1]], axis=1)
        layout = np.concatenate([np.arange(len(pairs)), again])

        copied = np.zeros((len(words), len(_OWN)), np.float32)
        copied[ends > starts, : len(PHRASE_FEATURES)] = np.log(EPSILON)
        copied[words != END, -2:] = 1
        features = np.concatenate([self._features(pairs), copied])[layout]
        targets = table.targets[table.target_of[pairs]]
        width, columns = max(targets.shape[1], table.operations.shape[1]), []
        for name, known in self._symbols.items():
            own = table.operations[pairs] if name == OSM else known[targets]
            single = np.concatenate([known, self._symbols_of(name, unknown)])[words, None]
            columns.append(_stack(own, single, width=width, fill=-1)[layout])
        written = _stack(targets, np.where(words == END, 0, words)[:, None], width=targets.shape[1], fill=0)
        scores = np.einsum("ij,j->i", features, weights[: len(_OWN)])
        return Options(line_offsets(ids), spans, written[layout], np.stack(columns, axis=1), features, scores)

    def _decode(
        self, sentences: Sequence[Sequence[str]], weights: np.ndarray, size: int
    ) -> list[list[Hypothesis]]:
        if (longest := max(map(len, sentences))) > MAX_PIECES:
            raise LimitError(f"a sentence has {longest:,} pieces, and the limit is {MAX_PIECES:,}; split it")
        pieces = list(chain.from_iterable((*sentence, SPECIALS[END]) for sentence in sentences))
        unknown = [piece for piece in dict.fromkeys(pieces) if piece not in self._ids]
        new = {piece: index for index, piece in enumerate(unknown, len(self._words))}
        ids = np.array([self._ids.get(piece) or new[piece] for piece in pieces], np.int32)
        automata = [model.automaton for model in self.models.values()]
        found = search(automata, weights[len(_OWN) :], self._options(ids, unknown, weights), self.beam, size)
        words = np.concatenate([self._words, np.array(unknown, object)])
        lists: list[list[Hypothesis]] = [[] for _ in sentences]
        for sentence, start, end, features in zip(*found[:4], strict=True):
            lists[sentence].append(Hypothesis(words[found.words[start:end]].tolist(), features))
        return lists

    def nbest(
        self, sentences: Sequence[Sequence[str]], weights: Mapping[str, float], size: int = 1
    ) -> Iterator[list[Hypothesis]]:
        """Each sentence's `size` best distinct translations, best first."""
        if not 1 <= size <= MAX_NBEST:
            raise InputError(f"an n-best list has 1 to {MAX_NBEST:,} entries, not {size}")
        vector = np.array([weights[name] for name in self.features], np.float64)
        for batch in batched(sentences, _BATCH):
            yield from self._decode(batch, vector, size)
