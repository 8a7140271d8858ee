"""What a model family gives the training loop, the cards and the loader.

A `Family` object is one torch model with its tokenizer. It turns pairs into batches for the loop, and it
predicts, so that the loop can validate it.
"""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import torch
from pydantic import BaseModel, ConfigDict

from gec_hub.core import Edit, InputError, Unit
from gec_hub.models.predictor import Predictor, Sentences, Thresholds
from gec_hub.models.pretrained import GecModel


class Pair(NamedTuple):
    """One training sentence, in the model's tokens: words or characters. `source` is never empty.

    `edits` index `source`. An edit with no replacement flags a span that `target` leaves as it is.
    """

    source: Sequence[str]
    target: Sequence[str]
    edits: Sequence[Edit]


class Row(NamedTuple):
    """One row of a batch."""

    length: int
    """Its positions, for bucketing."""
    weight: int
    """How many terms it adds to the loss, so that a batch can be split without changing the mean."""
    features: Any
    """Whatever `collate` needs."""


class Options(BaseModel):
    """A family's settings: the `model` section of a recipe."""

    model_config = ConfigDict(extra="forbid")


class Family(Predictor):
    """The arguments of `__init__` after the tokenizer are options that users may give to `gec_hub.load`."""

    options_class: ClassVar[type[Options]]
    model_class: ClassVar[type[GecModel]]
    description: ClassVar[str]
    """The architecture in a sentence or two, for the card."""
    decodes = False
    """Whether it predicts in many passes of a few tokens each."""

    def __init__(self, model: GecModel, tokenizer: Any):
        super().__init__(model.config)
        self.model, self.tokenizer = model, tokenizer

    @classmethod
    def takes_options(cls) -> type:
        """The class whose `__init__` declares those options."""
        return cls

    @property
    def system(self) -> Predictor:
        """The Corrector or Detector that users get."""
        return self

    @classmethod
    @abstractmethod
    def create(cls, options: Any, language: str, unit: Unit, pairs: Iterable[Pair]) -> Self:
        """An untrained model. `pairs` is one lazy, seeded pass over each stage, to fit vocabularies on."""

    @abstractmethod
    def encode(self, pairs: Sequence[Pair]) -> list[Row]:
        """Any number of rows for each pair. It must draw no random numbers."""

    @abstractmethod
    def collate(self, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
        """The model's arguments. The `loss` that it returns is the mean over the rows' `weight` terms."""

    def count(self, sentences: Sentences, most: int) -> None:
        """Keep at most this many n-grams of clean text with the model, for prediction."""
        raise InputError("ngrams: this family has no use for them; leave that section out")

    def fit(self, pairs: Sequence[Pair]) -> None:
        """Fit, on development pairs, how the counted n-grams weigh against the trained network."""
        raise InputError("ngrams.fit: this family has nothing to fit; leave it out")

    def run(self, sentences: Sentences, settings: Sequence[Thresholds] = ({},)) -> list[list[list[Edit]]]:
        """Predict in evaluation mode, with gradients off."""
        self.model.eval()
        with torch.no_grad():
            return super().run(sentences, settings)


class CorrectorFamily(Family):
    def correct(self, sentences: Sentences) -> list[list[Edit]]:
        return self.run(sentences)[0]
