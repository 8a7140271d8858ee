"""What the models say of a sentence alone: where its errors are, and how unlike good text it reads."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gec_hub.checkpoints.pinned import pin
from gec_hub.core import InputError
from gec_hub.models.locate import locate
from gec_hub.neural_metrics.mend.profile import Profile, Weights
from gec_hub.text import get_language

if TYPE_CHECKING:
    from gec_hub.lm.causal import CausalModel
    from gec_hub.lm.masked import MaskedModel
    from gec_hub.models.tagger.predictor import Tagger


class Evidence(NamedTuple):
    errors: float
    """How many the tagger expects."""
    disfluency: float
    """A causal model's bits a token, or the root of how many pieces a masked model would replace."""
    doubts: np.ndarray
    """Each token's probability of being wrong, or of lacking a word beside it."""

    @property
    def features(self) -> tuple[float, float]:
        return math.sqrt(self.errors), self.disfluency

    def quality(self, weights: Weights) -> float:
        logit = weights.bias - np.dot((weights.errors, weights.disfluency), self.features)
        return float(np.exp(-np.logaddexp(0, -logit)))


class Examiner:
    def __init__(self, profile: Profile, dtype: str = "float32"):
        self.language, self.masked, self.dtype = get_language(profile.language), profile.masked, dtype
        self.tagger = pin(locate(profile.tagger)) if profile.tagger else None
        self.language_model = pin(profile.language_model)

    @cached_property
    def _tagger(self) -> "Tagger | None":
        from gec_hub.models.tagger.predictor import Tagger
        from gec_hub.systems.table import open_system

        if self.tagger is None:
            return None
        options = {"language": self.language.code, "precision": "fp32" if self.dtype == "float32" else "bf16"}
        tagger = open_system(self.tagger.name, options)
        if not isinstance(tagger, Tagger) or tagger.unit != self.language.unit:
            raise InputError(f"mend needs a tagger whose unit is {self.language.unit}", self.tagger.name)
        return tagger

    @cached_property
    def _causal(self) -> "CausalModel":
        loaded = self.language_model.load("AutoModelForCausalLM", self.dtype)
        from gec_hub.lm.causal import CausalModel

        return CausalModel(*loaded)

    @cached_property
    def _masked(self) -> "MaskedModel":
        loaded = self.language_model.load("AutoModelForMaskedLM", self.dtype)
        from gec_hub.lm.masked import MaskedModel

        return MaskedModel(*loaded)

    def _fluency(self, sentences: Sequence[Sequence[str]]) -> list[tuple[float, np.ndarray]]:
        """Each sentence's disfluency, and a masked model's doubt of each token."""
        texts = list(map(self.language.join, sentences))
        if not self.masked:
            scores = self._causal.score(texts)
            bits = scores.totals * -math.log2(10) / np.maximum(scores.lengths, 1)
            return [
                (own, np.zeros(len(tokens))) for own, tokens in zip(bits.tolist(), sentences, strict=True)
            ]
        found = []
        for tokens, text, pieces in zip(sentences, texts, self._masked.doubts(texts), strict=True):
            by_character = np.zeros(len(text))
            for start, end, doubt in pieces:
                by_character[start:end] = doubt
            starts = np.cumsum([0, *map(len, tokens[:-1])]) + np.cumsum([0, *self.language.spaces(tokens)])
            found.append(
                (math.sqrt(sum(piece[2] for piece in pieces)), np.maximum.reduceat(by_character, starts))
            )
        return found

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[Evidence]:
        """Every sentence has at least one token."""
        if self._tagger is None:
            return [Evidence(0.0, *fluency) for fluency in self._fluency(sentences)]
        found = []
        for reading, (disfluency, doubts) in zip(
            self._tagger.read(sentences), self._fluency(sentences), strict=True
        ):
            *by_token, at_end = reading.doubts
            by_token[-1] += at_end
            found.append(Evidence(sum(by_token), disfluency, np.maximum(doubts, by_token).clip(max=1)))
        return found
