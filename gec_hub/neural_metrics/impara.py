"""IMPARA (Maeda et al. 2022): a quality estimator's score, for hypotheses that stay like their source."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

import numpy as np

from gec_hub.checkpoints.pinned import pin
from gec_hub.core import InputError
from gec_hub.metrics.gold import Gold
from gec_hub.models import get_family
from gec_hub.neural_metrics.base import Dtype, Figures, SentenceMetric
from gec_hub.neural_metrics.encoding import Encoder

MAX_PIECES = 128


class Impara(SentenceMetric):
    name = "impara"
    needs_references = False

    def __init__(
        self,
        gold: Gold,
        *,
        model: Annotated[str, "the quality estimator"] = "gotutiyan/IMPARA-QE",
        similarity_model: Annotated[
            str, "the encoder that compares with the source"
        ] = "google-bert/bert-base-cased",
        threshold: Annotated[float, "the least likeness to the source"] = 0.9,
        dtype: Dtype = "float32",
    ):
        super().__init__(gold, "IMPARA")
        if not 0 <= threshold <= 1:
            raise InputError(f"threshold must be from 0 to 1, not {threshold}")
        self.model, self.similarity_model = pin(model), pin(similarity_model)
        self.threshold, self.dtype = threshold, dtype
        self._source_vectors: dict[str, np.ndarray] = {}
        self.options |= {"model": str(self.model), "similarity_model": str(self.similarity_model)}
        self.options |= {"dtype": dtype, "threshold": threshold, **self.describe_sources()}

    @cached_property
    def _estimator(self) -> Encoder:
        get_family("impara")  # transformers then knows the estimators that our recipe trains.
        estimator = Encoder(self.model, "AutoModelForSequenceClassification", self.dtype, MAX_PIECES)
        if (outputs := estimator.model.config.num_labels) != 1:
            raise InputError(f"a quality estimator has one output, and this has {outputs}", self.model.name)
        return estimator

    @cached_property
    def _comparer(self) -> Encoder:
        return Encoder(self.similarity_model, "AutoModel", self.dtype, MAX_PIECES)

    def _similarities(self, texts: Sequence[tuple[str, str]]) -> list[float]:
        changed = [pair for pair in texts if pair[0] != pair[1]]
        new = list({text for pair in changed for text in pair} - self._source_vectors.keys())
        vectors = dict(zip(new, self._comparer.means(new), strict=True)) | self._source_vectors
        self._source_vectors |= {source: vectors[source] for source, _ in changed}
        return [1.0 if source == text else float(vectors[source] @ vectors[text]) for source, text in texts]

    def judge(self, pairs: Sequence[tuple[int, str]]) -> list[Figures]:
        estimator = self._estimator
        texts = [(self.gold.sources[number].strip(), hypothesis) for number, hypothesis in pairs]
        judged = [{"value": 0.0, "similarity": similarity} for similarity in self._similarities(texts)]
        alike = [index for index, figures in enumerate(judged) if figures["similarity"] >= self.threshold]
        for index, (logit,) in zip(alike, estimator.logits([texts[i][1] for i in alike]), strict=True):
            judged[index]["value"] = float(np.exp(-np.logaddexp(0, -float(logit))))
        return judged

    def details(self, statistics: list[Figures]) -> dict[str, float]:
        return {"too_unlike": sum(figures["similarity"] < self.threshold for figures in statistics)}
