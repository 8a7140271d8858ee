"""A saved system's n-best lists."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gec_hub.core import apply_to_tokens, batched
from gec_hub.formats.lines import StrPath
from gec_hub.smt.folder import load_parts

_BATCH = 512


class Entry(NamedTuple):
    sentence: int
    text: str
    features: dict[str, float]
    score: float


def nbest(folder: StrPath, lines: Iterable[str], size: int) -> Iterator[Entry]:
    """At most `size` distinct corrections of each tokenised line, best first."""
    checker, corrector = load_parts(folder)
    for batch in batched(enumerate(map(str.split, lines)), _BATCH):
        sentences = [words for _, words in batch]
        if checker:
            sentences = list(map(apply_to_tokens, sentences, checker.correct(sentences)))
        for (number, _), found in zip(batch, corrector.nbest(sentences, size), strict=True):
            # Two hypotheses are one text where an edit that made no word was undone.
            distinct: dict[str, list[float]] = {}
            for words, values in found:
                distinct.setdefault(" ".join(words), values.tolist())
            for text, numbers in distinct.items():
                features = dict(zip(corrector.decoder.features, numbers, strict=True))
                score = sum(corrector.weights[name] * value for name, value in features.items())
                yield Entry(number, text, features, score)
