"""English edits and their types, from the `errant` package.

Four things make this faster than ERRANT's own command without changing an edit: spaCy runs in
batches, each distinct sentence is parsed once, the words that a pair shares at its end are left out
of the alignment (which would match them anyway), and large jobs use every core.
"""

import os
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from gec_hub.core import Edit, MissingExtraError
from gec_hub.text.align import distance

MODEL = "en_core_web_sm"
_BATCH = 64
_FEW_CHANGES = 20

Pair = tuple[str, str]
Span = tuple[int, int, int, int]
"""Where an edit starts and ends in the source, and then in the correction."""


@cache
def _load() -> tuple[Any, Any]:
    try:
        import errant
        import spacy
    except ImportError as error:
        message = (
            f"English ERRANT needs the `errant` extra: pip install errant && python -m spacy download {MODEL}"
        )
        raise MissingExtraError(message) from error
    try:
        nlp = spacy.load(MODEL, exclude=["ner", "senter"])
    except OSError as error:
        raise MissingExtraError(
            f"English ERRANT needs spaCy's model: python -m spacy download {MODEL}"
        ) from error
    return nlp, errant.load("en", nlp)


def versions() -> dict[str, str]:
    from importlib.metadata import version

    return {"errant": version("errant"), "spacy": version("spacy"), MODEL: _load()[0].meta["version"]}


def tokenize(lines: Iterable[str]) -> list[str]:
    """Raw text in spaCy's tokens, as ERRANT's `-tok` has it."""
    tokenizer = _load()[0].tokenizer
    return [" ".join(token.text for token in tokenizer(" ".join(line.split()))) for line in lines]


def alignment_work(source: Sequence[str], target: Sequence[str]) -> int:
    """Roughly the tokens that ERRANT would sort to align this pair.

    From each cell of its table it looks for a transposition back along the diagonal, for as long as the
    costs there keep rising, and sorts both sides at every step. Unrelated sentences of n tokens so take
    n⁴ / 6. Levenshtein's costs stand in for ERRANT's here, and a pair with few changes counts as free.
    """
    if distance(source, target) < _FEW_CHANGES:
        return 0
    words, columns = np.array(target, object), np.arange(len(target) + 1)
    above, run, work = columns, np.zeros_like(columns), 0
    for row, token in enumerate(source, 1):
        entering = np.append(row, np.minimum(above[:-1] + (words != token), above[1:] + 1))
        costs = np.minimum.accumulate(entering - columns) + columns
        run[1:] = (run[:-1] + 1) * (costs[1:] > above[:-1])
        above, work = costs, work + int(run @ run)
    return work


def _annotate(pairs: Sequence[Pair], lev: bool, merging: str) -> list[list[Edit]]:
    from spacy.tokens import Doc

    nlp, annotator = _load()
    words = {text: text.split() for pair in pairs for text in pair}
    parsed = dict(zip(words, nlp.pipe(Doc(nlp.vocab, tokens) for tokens in words.values()), strict=True))
    found = []
    for source, target in pairs:
        n, m = len(words[source]), len(words[target])
        while n > 1 and m > 1 and not lev and words[source][n - 1] == words[target][m - 1]:
            n, m = n - 1, m - 1
        edits = annotator.annotate(parsed[source][:n], parsed[target][:m], lev, merging)
        found.append([Edit(edit.o_start, edit.o_end, edit.c_str, edit.type) for edit in edits])
    return found


def _batches(pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
    """Batches that keep the corrections of one source together."""
    batch: list[Pair] = []
    for pair in pairs:
        if len(batch) >= _BATCH and pair[0] != batch[-1][0]:
            yield batch
            batch = []
        batch.append(pair)
    yield batch


def _workers(batches: int) -> int:
    """Forking shares the loaded model, but is safe only on Linux and from a process's only thread."""
    import multiprocessing

    if sys.platform != "linux" or threading.active_count() > 1 or multiprocessing.current_process().daemon:
        return 1
    return min(len(os.sched_getaffinity(0)), batches // 2, 16)


def annotate_english(
    pairs: Iterable[Pair], lev: bool = False, merging: str = "rules"
) -> dict[Pair, list[Edit]]:
    """The edits of each distinct pair of tokenised source and correction."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    _load()
    ordered = sorted(set(pairs))
    batches, work = list(_batches(ordered)), partial(_annotate, lev=lev, merging=merging)
    if (workers := _workers(len(batches))) > 1:
        with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
            results = list(pool.map(work, batches))
    else:
        results = list(map(work, batches))
    return dict(zip(ordered, (edits for batch in results for edits in batch), strict=True))


def classify(jobs: Sequence[tuple[str, str, tuple[Span, ...]]]) -> list[list[str]]:
    """The types of given edits. Each job is a tokenised source, its correction and the edits' spans."""
    from spacy.tokens import Doc

    nlp, annotator = _load()
    texts = {text: None for job in jobs for text in job[:2]}
    parsed = dict(zip(texts, nlp.pipe(Doc(nlp.vocab, text.split()) for text in texts), strict=True))
    return [
        [annotator.import_edit(parsed[source], parsed[target], list(span)).type for span in spans]
        for source, target, spans in jobs
    ]
