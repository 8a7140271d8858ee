"""Give a system sentences of any length, in batches and windows that it can take."""

from collections.abc import Callable, Iterator, Sequence

from gec_hub.core import Edit, Unit

Predict = Callable[[Sequence[Sequence[str]]], list[list[Edit]]]

BATCH = 512
WIDTH = {"word": 80, "char": 160}


def _windows(length: int, width: int) -> Iterator[tuple[int, int, int, int]]:
    """Each window's span, then the span in which edits may start. Its rims are only context."""
    rim, start, owned = width // 8, 0, 0
    while start + width < length:
        yield start, start + width, owned, start + width - rim
        owned = start + width - rim
        start = min(owned - rim, length - width)
    yield start, length, owned, length + 1


def run(predict: Predict, sentences: Sequence[tuple[str, ...]], unit: Unit) -> list[list[Edit]]:
    """Each sentence's edits. Repeats are predicted once, and a batch holds sentences of like length."""
    windows = [list(_windows(len(words), WIDTH[unit])) if words else [] for words in sentences]
    pieces = (
        words[start:end] for words, own in zip(sentences, windows, strict=True) for start, end, *_ in own
    )
    distinct = sorted(dict.fromkeys(pieces), key=len)
    found: dict[tuple[str, ...], list[Edit]] = {}
    for first in range(0, len(distinct), BATCH):
        batch = distinct[first : first + BATCH]
        found.update(zip(batch, predict([list(words) for words in batch]), strict=True))
    results = []
    for words, own in zip(sentences, windows, strict=True):
        edits: list[Edit] = []
        for start, end, low, high in own:
            for edit in found[words[start:end]]:
                if low <= edit.start + start < high and (not edits or edits[-1].end <= edit.start + start):
                    edits.append(edit._replace(start=edit.start + start, end=edit.end + start))
        results.append(edits)
    return results
