"""MEND: a sentence's quality, which counts only if its meaning was kept."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Annotated

from gec_hub.checkpoints.pinned import pin
from gec_hub.metrics.base import refuse_long
from gec_hub.metrics.gold import Gold, digest
from gec_hub.neural_metrics.base import Dtype, Figures, SentenceMetric, mean
from gec_hub.neural_metrics.encoding import Encoder
from gec_hub.text import get_language

if TYPE_CHECKING:
    from gec_hub.neural_metrics.mend.evidence import Evidence
    from gec_hub.neural_metrics.mend.meaning import Fault, Sentence

_BLAMED = 0.3
"""The least doubt for which a token is named."""


def _blame(reason: str, side: str, sentence: "Sentence", span: tuple[int, int], weight: float) -> Figures:
    start, end = span
    place = {"side": side, "start": start, "end": end}
    return {"reason": reason, "text": sentence.text[start:end], **place, "weight": weight}


def _blamed(
    source: "Sentence", hypothesis: "Sentence", doubts: Sequence[float], faults: Sequence["Fault"]
) -> Iterator[Figures]:
    for fault in faults:
        for side, sentence in (("source", source), ("hypothesis", hypothesis)):
            yield from (
                _blame(fault.reason, side, sentence, span, 1 - fault.kept) for span in getattr(fault, side)
            )
    for token, doubt in zip(hypothesis.tokens, doubts, strict=True):
        if doubt >= _BLAMED:
            yield _blame("error", "hypothesis", hypothesis, (token.start, token.end), doubt)


class Mend(SentenceMetric):
    """A hypothesis with a fault of meaning scores less than its source, however well it reads."""

    name = "mend"
    needs_references = False

    def __init__(
        self,
        gold: Gold,
        *,
        profile: Annotated[str | None, "a file of models and weights (default: the language's own)"] = None,
        dtype: Dtype = "float32",
    ):
        from gec_hub.neural_metrics.mend.evidence import Examiner
        from gec_hub.neural_metrics.mend.profile import read_profile

        super().__init__(gold, "MEND")
        chosen = read_profile(gold.language, profile)
        self.language, self.weights, self.dtype = get_language(gold.language), chosen.weights, dtype
        self.examiner, self.encoder = Examiner(chosen, dtype), pin(chosen.encoder)
        self._evidence: dict[tuple[str, ...], Evidence] = {}
        self.options |= {
            "language": gold.language,
            "tagger": str(self.examiner.tagger or "none"),
            "model": str(self.examiner.language_model),
            "encoder": str(self.encoder),
            "weights": digest(chosen.weights.model_dump()),
            "dtype": dtype,
            **self.describe_sources(),
        }

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.encoder, "AutoModel", self.dtype)

    def _sentence(self, text: str) -> "Sentence":
        from gec_hub.neural_metrics.mend.meaning import Sentence

        return Sentence(text, self.language.tokenize(text, self.language.unit))

    def _faults(self, pairs: Sequence[tuple["Sentence", "Sentence"]]) -> list[list["Fault"]]:
        from gec_hub.neural_metrics.mend.meaning import find_faults

        changed = {side.words for pair in pairs if pair[0].words != pair[1].words for side in pair}
        vectors = dict(zip(changed, self._encoder.means(list(map(self.language.join, changed))), strict=True))
        return [
            find_faults(old, new, float(vectors[old.words] @ vectors[new.words]), self.language)
            if old.words != new.words
            else []
            for old, new in pairs
        ]

    def _figures(self, source: "Sentence", hypothesis: "Sentence", faults: Sequence["Fault"]) -> Figures:
        meaning = math.prod((fault.kept for fault in faults), start=1.0)
        if not hypothesis.tokens:
            figures = {"value": meaning, "quality": meaning, "errors": 0.0, "disfluency": 0.0}
            return figures | {"meaning": meaning, "blamed": list(_blamed(source, hypothesis, (), faults))}
        evidence = self._evidence[hypothesis.words]
        value = quality = evidence.quality(self.weights)
        if faults:
            left_alone = self._evidence[source.words].quality(self.weights) if source.tokens else 1.0
            value = meaning * min(quality, left_alone)
        figures = {
            "value": value,
            "quality": quality,
            "errors": evidence.errors,
            "disfluency": evidence.disfluency,
        }
        return figures | {
            "meaning": meaning,
            "blamed": list(_blamed(source, hypothesis, evidence.doubts.tolist(), faults)),
        }

    def judge(self, pairs: Sequence[tuple[int, str]]) -> list[Figures]:
        read = [
            (self._sentence(self.gold.sources[number].strip()), self._sentence(text))
            for number, text in pairs
        ]
        refuse_long(
            [max(len(side.tokens) for side in pair) for pair in read], [pair[0] for pair in pairs], "tokens"
        )
        faults = self._faults(read)
        wanted = {new.words for _, new in read} | {
            old.words for (old, _), own in zip(read, faults, strict=True) if own
        }
        if unseen := sorted(wanted - self._evidence.keys() - {()}):
            self._evidence.update(zip(unseen, self.examiner(unseen), strict=True))
        return [self._figures(*pair, own) for pair, own in zip(read, faults, strict=True)]

    def details(self, statistics: list[Figures]) -> dict[str, float]:
        means = {name: mean(statistics, name) for name in ("quality", "errors", "disfluency", "meaning")}
        return means | {"meaning_changed": sum(figures["meaning"] < 1 for figures in statistics)}
