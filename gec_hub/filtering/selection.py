"""The decisions that need the whole corpus: duplicates, and the least fluent share. Both work from disk."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from gec_hub.filtering.verdicts import CODES

IN_MEMORY = 1 << 19
"""How many pairs' digests or scores are held at once."""
_ENTRY = np.dtype([("high", "<u8"), ("low", "<u8"), ("line", "<i8")])


def _entries(blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """The digest and line of each kept pair, in runs of about IN_MEMORY lines."""
    start, held, run = 0, 0, []
    for verdicts in blocks:
        kept = np.flatnonzero(verdicts["reason"] == CODES["kept"])
        entries = np.empty(len(kept), _ENTRY)
        entries["high"], entries["low"] = verdicts["digest"][kept].view("<u8").reshape(-1, 2).T
        entries["line"] = kept + start
        start, held = start + len(verdicts), held + len(kept)
        run.append(entries)
        if held >= IN_MEMORY:
            yield np.concatenate(run)
            held, run = 0, []
    if run:
        yield np.concatenate(run)


def find_duplicates(blocks: Iterable[np.ndarray], lines: int, scratch: Path) -> Path:
    """Write a file with a byte for each line: 1 if an earlier kept line holds the same pair.

    Digests are dealt into files small enough to sort in memory, equal ones landing together.
    """
    buckets = [scratch / f"{index}.digests" for index in range(lines // IN_MEMORY + 1)]
    for entries in _entries(blocks):
        homes = entries["low"] % np.uint64(len(buckets))
        for index, bucket in enumerate(buckets):
            with bucket.open("ab") as file:
                _first_copies(entries[homes == index], scratch, lines).tofile(file)
    for bucket in buckets:
        _first_copies(np.fromfile(bucket, _ENTRY), scratch, lines)
    return scratch / "duplicates"


def _first_copies(entries: np.ndarray, scratch: Path, lines: int) -> np.ndarray:
    """Mark each entry that repeats an earlier one, and return the others."""
    entries = entries[np.lexsort((entries["low"], entries["high"]))]
    repeats = np.zeros(len(entries), bool)
    repeats[1:] = (entries["high"][1:] == entries["high"][:-1]) & (entries["low"][1:] == entries["low"][:-1])
    path = scratch / "duplicates"
    marks = np.memmap(path, np.uint8, "r+" if path.exists() else "w+", shape=lines)
    marks[entries["line"][repeats]] = 1
    return entries[~repeats]


def with_duplicates(blocks: Iterable[np.ndarray], marks: Path) -> Iterator[np.ndarray]:
    with marks.open("rb") as file:
        for verdicts in blocks:
            verdicts["reason"][np.frombuffer(file.read(len(verdicts)), bool)] = CODES["duplicate"]
            yield verdicts


def fluency_quantile(blocks: Iterable[np.ndarray], side: str, share: float) -> float:
    """The fluency that `share` of the kept pairs are below; from evenly spaced ones, past IN_MEMORY."""
    sample, size, seen, stride = np.empty(2 * IN_MEMORY, np.float32), 0, 0, 1
    for verdicts in blocks:
        values = verdicts[side][verdicts["reason"] == CODES["kept"]]
        while size + len(values[-seen % stride :: stride]) > len(sample):
            size, stride = (size + 1) // 2, 2 * stride
            sample[:size] = sample[: 2 * size : 2]
        taken, seen = values[-seen % stride :: stride], seen + len(values)
        sample[size : size + len(taken)] = taken
        size += len(taken)
    return float(np.sort(sample[:size])[int(share * size)]) if size else 0.0
