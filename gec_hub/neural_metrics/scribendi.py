"""The Scribendi score (Islam and Magnani 2021): likelier than the source, and still like it."""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Annotated

from gec_hub.checkpoints.pinned import pin
from gec_hub.core import InputError
from gec_hub.metrics.gold import Gold
from gec_hub.neural_metrics.base import Dtype, Figures, SentenceMetric

if TYPE_CHECKING:
    from gec_hub.lm import LanguageModel

_LATIN_1 = dict.fromkeys(range(128, 256))


def _ratio(first: str, second: str, scale: int = 1) -> float:
    from rapidfuzz.distance import LCSseq

    return (
        scale
        if first == second
        else 2 * scale * LCSseq.similarity(first, second) / (len(first) + len(second))
    )


def _sorted_tokens(line: str) -> str:
    return " ".join(sorted(re.sub(r"\W", " ", line.translate(_LATIN_1)).lower().split()))


def _ratios(source: str, hypothesis: str) -> Figures:
    percent = _ratio(_sorted_tokens(source), _sorted_tokens(hypothesis), 100)
    return {"token_sort_ratio": round(percent) / 100, "character_ratio": _ratio(source, hypothesis)}


class Scribendi(SentenceMetric):
    """Each sentence scores 1, 0 or -1. `value` is their mean, and `sum` is the figure that papers print."""

    name = "scribendi"
    needs_references = False

    def __init__(
        self,
        gold: Gold,
        *,
        model: Annotated[str, "a causal language model"] = "openai-community/gpt2",
        threshold: Annotated[float, "the least likeness to the source"] = 0.8,
        dtype: Dtype = "float32",
    ):
        super().__init__(gold, "Scribendi")
        if not 0 <= threshold <= 1:
            raise InputError(f"threshold must be from 0 to 1, not {threshold}")
        self.model, self.threshold, self.dtype = pin(model), threshold, dtype
        self._perplexities: dict[str, float] = {}
        self.options |= {
            "model": str(self.model),
            "dtype": dtype,
            "threshold": threshold,
            **self.describe_sources(),
        }

    @cached_property
    def _language_model(self) -> "LanguageModel":
        loaded = self.model.load("AutoModelForCausalLM", self.dtype)
        from gec_hub.lm.causal import CausalModel

        return CausalModel(*loaded)

    def _read(self, lines: set[str]) -> None:
        """Find the perplexity of each line. One without tokens has NaN."""
        if new := sorted(lines - self._perplexities.keys()):
            scores = self._language_model.score(new)
            for line, total, length in zip(new, scores.totals.tolist(), scores.lengths.tolist(), strict=True):
                self._perplexities[line] = 10 ** (-total / length) if length else math.nan

    def judge(self, pairs: Sequence[tuple[int, str]]) -> list[Figures]:
        texts = [(self.gold.sources[number].strip(), hypothesis) for number, hypothesis in pairs]
        ratios = {pair: _ratios(*pair) for pair in texts if pair[0] != pair[1]}
        # The model reads only the lines whose score it can change.
        alike = {pair for pair, own in ratios.items() if max(own.values()) >= self.threshold}
        self._read({line for pair in alike for line in pair})
        return [
            self._compare(*pair) | ratios[pair]
            if pair in alike
            else {"value": -(pair in ratios), **ratios.get(pair, {})}
            for pair in texts
        ]

    def _compare(self, source: str, hypothesis: str) -> Figures:
        before, after = self._perplexities[source], self._perplexities[hypothesis]
        if math.isnan(before + after):
            return {"value": 1}  # As in published scores, an empty line passes this test.
        return {
            "value": 1 if after < before else -1,
            "source_perplexity": before,
            "hypothesis_perplexity": after,
        }

    def details(self, statistics: list[Figures]) -> dict[str, float]:
        better, unchanged, worse = map([figures["value"] for figures in statistics].count, (1, 0, -1))
        return {"sum": better - worse, "better": better, "unchanged": unchanged, "worse": worse}
