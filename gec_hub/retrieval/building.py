"""Build an index from pairs."""

import json
import logging
import sqlite3
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from gec_hub.core import Example, InputError
from gec_hub.formats.lines import StrPath
from gec_hub.retrieval import changes, vectors
from gec_hub.retrieval import index as layout
from gec_hub.retrieval.index import BOUNDARY, PAD, Sentences
from gec_hub.retrieval.pairs import Side, Tokenised, fold, tokenise
from gec_hub.retrieval.tables import Array
from gec_hub.tasks.naming import is_named, read_named
from gec_hub.text import Language, get_language

logger = logging.getLogger(__name__)

MAX_WORDS = 250


class _Numbering(dict[Any, int]):
    def __missing__(self, item: Any) -> int:
        self[item] = len(self)
        return self[item]


class _Collector:
    def __init__(self) -> None:
        self.words = _Numbering({"": layout.BOUNDARY, " ": layout.UNKNOWN})
        self.changes = _Numbering()
        self.codes = [array("I", [BOUNDARY] * PAD) for _ in range(2)]
        self.starts = [array("q", [PAD]) for _ in range(2)]
        self.edits, self.edit_starts = array("i"), array("q", [0])

    def add(self, pair: Tokenised) -> None:
        self._add_side(0, pair.source)
        self._add_side(1, pair.target)
        for i, i_end, j, j_end in pair.changes:
            change = self.changes[" ".join(pair.source.words[i:i_end]), " ".join(pair.target.words[j:j_end])]
            self.edits.extend((i, i_end, j, j_end, change))
        self.edit_starts.append(len(self.edits) // 5)

    def _add_side(self, side: int, sentence: Side) -> None:
        words, codes = self.words, self.codes[side]
        spaced = zip(sentence.words, (False, *sentence.spaces), strict=True)
        codes.extend([2 * words[word] + space for word, space in spaced] + [BOUNDARY] * PAD)
        self.starts[side].append(len(codes))

    def arrays(self) -> dict[str, Array]:
        folded = _Numbering()
        return {
            "folded": np.array([folded[fold(word)] for word in self.words], np.int32),
            "sources": np.asarray(self.codes[0]),
            "targets": np.asarray(self.codes[1]),
            "source_starts": np.asarray(self.starts[0]),
            "target_starts": np.asarray(self.starts[1]),
            "edits": np.asarray(self.edits).reshape(-1, 5),
            "edit_starts": np.asarray(self.edit_starts),
        }


def _collect(examples: Iterable[Example], language: Language) -> tuple[list[str], dict[str, Array]]:
    collector, skipped = _Collector(), Counter[str]()
    for example in tqdm(examples, "Reading", unit=" sentences", disable=None, delay=2):
        if example.language != language.code:
            both = f"{language.code} and {example.language}"
            raise InputError(f"an index has one language, not {both}; build two")
        pairs = list(tokenise(example, language))
        skipped["with no correction"] += not pairs
        for pair in pairs:
            if not pair.source.words or not pair.target.words:
                skipped["with an empty side"] += 1
            elif max(len(pair.source.words), len(pair.target.words)) > MAX_WORDS:
                skipped[f"of more than {MAX_WORDS} words"] += 1
            else:
                collector.add(pair)
    for reason, count in (+skipped).items():
        logger.warning("Left out %s examples %s.", f"{count:,}", reason)
    if len(collector.edit_starts) == 1:
        raise InputError("found no pair of a sentence and its correction; choose a corpus with corrections")
    return list(collector.words), collector.arrays()


def _documents(sources: Sentences, targets: Sentences) -> Iterator[tuple[int, str]]:
    """Word pairs are terms of their own, so that a phrase of common words is found without a long scan."""
    numbers = range(sources.folded.max() + 1)
    source_terms, target_terms = (
        list(map(layout.source_term, numbers)),
        list(map(layout.target_term, numbers)),
    )

    def split(side: Sentences, pairs: Array) -> Iterator[list[int]]:
        words, starts = (part.tolist() for part in side.joined(pairs))
        return (words[start : end - PAD] for start, end in pairwise([*starts, len(words)]))

    for pairs in vectors.batches(len(sources.starts) - 1):
        for pair, source, target in zip(
            pairs.tolist(), split(sources, pairs), split(targets, pairs), strict=True
        ):
            words = [source_terms[word] for word in source] + [target_terms[word] for word in target]
            yield pair, " ".join([*words, *map(layout.target_bigram, target, target[1:])])


def _write_terms(path: Path, sources: Sentences, targets: Sentences) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            """PRAGMA journal_mode = OFF;
            CREATE VIRTUAL TABLE pairs USING
                fts5(terms, content='', detail=none, columnsize=0, tokenize=ascii);
            INSERT INTO pairs(pairs, rank) VALUES ('hashsize', 134217728);"""
        )
        database.executemany("INSERT INTO pairs(rowid, terms) VALUES (?, ?)", _documents(sources, targets))
        database.execute("INSERT INTO pairs(pairs) VALUES ('optimize')")


def _vectors(sources: Sentences, targets: Sentences, encoder: vectors.Encoder | None) -> dict[str, Array]:
    word_vectors = np.zeros((0, 0)) if encoder else vectors.train_word2vec(sources, targets)
    wide, count, parts = word_vectors.astype(np.float32), len(sources.starts) - 1, []
    for pairs in tqdm(list(vectors.batches(count)), "Embedding", unit=" batches", disable=None, delay=2):
        if encoder:
            parts.append(vectors.quantise(encoder([sources.marked(pair, ()).text for pair in pairs])))
        else:
            parts.append(vectors.quantise(vectors.mean_vectors(wide, sources, pairs)))
    return {"word_vectors": word_vectors, "vectors": np.concatenate(parts)}


def read_together(
    names: Sequence[str], data_dir: StrPath | None = None, split: str | None = None, **file_options: Any
) -> Iterator[Example]:
    """Named corpora and users' files, in turn. `file_options` describe the files."""
    if file_options.get("references") and (len(names) > 1 or is_named(names[0])):
        raise InputError("--ref goes with one file of sentences; name only that file")
    readers = [
        read_named(
            name,
            data_dir,
            split=split,
            usual="train",
            **({} if is_named(name) else file_options),
        )
        for name in names
    ]
    return chain.from_iterable(readers)


def build(
    examples: Iterable[Example],
    folder: StrPath,
    encoder: str | None = None,
    description: str = "",
    overwrite: bool = False,
) -> dict[str, Any]:
    """Index examples of one language, and return the manifest. The folder changes only once all is written.

    Args:
        examples: Learners' sentences with their corrections.
        folder: Where to write the index.
        encoder: A Hub id or folder whose vectors rerank in place of word2vec's.
        description: Where the pairs come from, for the page's footer.
        overwrite: Replace an index that is in the folder.
    """
    with layout.MANIFEST.replacing(folder, layout.FILES, overwrite) as partial:
        encoder = str(Path(encoder).resolve()) if encoder and Path(encoder).is_dir() else encoder
        model = vectors.load_encoder(encoder)
        examples = iter(examples)
        first = next(examples, None) or Example("", "")
        words, arrays = _collect(chain([first], examples), get_language(first.language))
        sources, targets = layout.sides(arrays, words)
        try:
            _write_terms(partial / layout.DATABASE, sources, targets)
        except sqlite3.OperationalError as error:
            raise InputError(f"cannot be written ({error}); check the room on its disk", folder) from error
        arrays |= changes.statistics(sources, targets, arrays["edits"], arrays["edit_starts"])
        for name, values in (arrays | _vectors(sources, targets, model)).items():
            np.save(partial / name, values)
        (partial / layout.WORDS).write_text(json.dumps(words))
        facts = {"language": first.language, "description": description, "encoder": encoder}
        sizes = {"pairs": len(sources.starts) - 1, "edits": len(arrays["edits"])}
        return layout.MANIFEST.write(partial, facts | sizes)
