"""A model's perplexity on a stream of text. Blank lines are not sentences."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gec_hub.core import InputError, batched
from gec_hub.lm.ngram import NgramModel
from gec_hub.lm.protocol import LanguageModel
from gec_hub.lm.vocabulary import UNKNOWN


class Perplexity(NamedTuple):
    perplexity: float
    """Over all tokens, unknown ones included, as KenLM's `query` gives it first."""
    log10: float
    lines: int
    tokens: int
    unknown: int


def perplexity(model: LanguageModel, lines: Iterable[str]) -> Perplexity:
    log10, count, tokens, unknown = 0.0, 0, 0, 0
    for batch in batched(filter(str.strip, lines), 4096):
        scores = model.score(batch)
        log10 += float(scores.log10.sum(dtype=np.float64))
        count, tokens = count + len(batch), tokens + len(scores.ids)
        if isinstance(model, NgramModel):
            unknown += int(np.count_nonzero(scores.ids == UNKNOWN))
    if not tokens:
        raise InputError("there is no text to score; give one sentence a line")
    return Perplexity(10 ** (-log10 / tokens), log10, count, tokens, unknown)
