"""English edits and their types, from the `errant` package.

This is faster than ERRANT's own command without changing an edit: `parsing` and `alignment` do less work,
large jobs use every core, and `store` keeps the results for later runs.
"""

import os
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gec_hub.core import Edit, MissingExtraError
from gec_hub.core.extras import naming_extras
from gec_hub.core.version import __version__
from gec_hub.text.align import distance

if TYPE_CHECKING:
    from gec_hub.metrics.errant.store import Found

MODEL = "en_core_web_sm"
_BATCH = 96
_FEW_CHANGES = 20

Pair = tuple[str, str]
Span = tuple[int, int, int, int]
"""Where an edit starts and ends in the source, and then in the correction."""


class _Job(NamedTuple):
    source: str
    target: str
    spans: tuple[Span, ...] | None = None
    """The edits, if only their types are wanted."""


class _Tools(NamedTuple):
    nlp: Any
    annotator: Any
    parser: Any


@cache
def _load() -> _Tools:
    with naming_extras():
        import errant
        import spacy

    from gec_hub.metrics.errant.parsing import Parser

    try:
        nlp = spacy.load(MODEL, exclude=["ner", "senter"])
    except OSError as error:
        raise MissingExtraError(
            f"English ERRANT needs spaCy's model: python -m spacy download {MODEL}"
        ) from error
    return _Tools(nlp, errant.load("en", nlp), Parser(nlp))


@cache
def versions() -> dict[str, str]:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return {name: version(name) for name in ("errant", "spacy", MODEL)}
    except PackageNotFoundError:  # Loading names what is missing, unless the model is only a folder.
        model = _load().nlp.meta["version"]
        return {"errant": version("errant"), "spacy": version("spacy"), MODEL: model}


def tokenize(lines: Iterable[str]) -> list[str]:
    """Raw text in spaCy's tokens, as ERRANT's `-tok` has it."""
    tokenizer = _load().nlp.tokenizer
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


def _annotate(jobs: Sequence[_Job], lev: bool, merging: str) -> list["Found"]:
    from gec_hub.metrics.errant.alignment import align, words_of

    _, annotator, parser = _load()
    texts = list({text: None for job in jobs for text in job[:2]})
    docs = dict(zip(texts, parser.parse(texts), strict=True))
    words = {text: words_of(doc, text) for text, doc in docs.items()}
    found = []
    for source, target, spans in jobs:
        old, new = docs[source], docs[target]
        if spans is not None:
            edits = [annotator.import_edit(old, new, list(span)) for span in spans]
        elif lev or merging != "rules":
            edits = annotator.annotate(old, new, lev, merging)
        else:
            alignment = SimpleNamespace(orig=old, cor=new, align_seq=align(words[source], words[target]))
            edits = [annotator.classify(edit) for edit in annotator.merge(alignment)]
        found.append([(e.o_start, e.o_end, e.c_start, e.c_end, e.type) for e in edits])
    return found


def _batches(jobs: Sequence[_Job]) -> Iterator[list[_Job]]:
    """Batches that keep the corrections of one source together."""
    batch: list[_Job] = []
    for job in jobs:
        if len(batch) >= _BATCH and job.source != batch[-1].source:
            yield batch
            batch = []
        batch.append(job)
    yield batch


def _workers(batches: int) -> int:
    """Forking shares the loaded model, but is safe only on Linux and from a process's only thread."""
    import multiprocessing

    if sys.platform != "linux" or threading.active_count() > 1 or multiprocessing.current_process().daemon:
        return 1
    return min(len(os.sched_getaffinity(0)), batches // 2, 16)


def _work(jobs: Sequence[_Job], lev: bool, merging: str) -> list["Found"]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    _load()
    batches, work = list(_batches(jobs)), partial(_annotate, lev=lev, merging=merging)
    if (workers := _workers(len(batches))) > 1:
        with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
            results = list(pool.map(work, batches))
    else:
        results = list(map(work, batches))
    return [edits for batch in results for edits in batch]


def _run(jobs: Iterable[_Job], lev: bool = False, merging: str = "rules") -> dict[_Job, "Found"]:
    from gec_hub.metrics.errant import store

    settings = store.key_of(__version__, versions(), lev, merging).hex()
    keys = {job: store.key_of(settings, job) for job in jobs}
    known = store.recall(list(keys.values()))
    if new := sorted((job for job, key in keys.items() if key not in known), key=lambda job: job[:2]):
        found = dict(zip(map(keys.__getitem__, new), _work(new, lev, merging), strict=True))
        store.keep(found)
        known |= found
    return {job: known[key] for job, key in keys.items()}


def annotate_english(
    pairs: Iterable[Pair], lev: bool = False, merging: str = "rules"
) -> dict[Pair, list[Edit]]:
    """The edits of each distinct pair of tokenised source and correction."""
    edits = {}
    for (source, target, _), found in _run((_Job(*pair) for pair in pairs), lev, merging).items():
        words = target.split()
        edits[source, target] = [
            Edit(i, i_end, " ".join(words[j:j_end]), kind) for i, i_end, j, j_end, kind in found
        ]
    return edits


def classify(jobs: Sequence[tuple[str, str, tuple[Span, ...]]]) -> list[list[str]]:
    """The types of given edits. Each job is a tokenised source, its correction and the edits' spans."""
    found = _run(_Job(*job) for job in jobs)
    return [[edit[-1] for edit in found[_Job(*job)]] for job in jobs]
