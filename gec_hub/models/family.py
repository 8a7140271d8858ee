"""What a model family gives the training loop, the cards and the loader.

A `Family` object is one model with its tokenizer. It turns pairs into batches for the loop, and it is
the Corrector or Detector that users run.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import torch
from pydantic import BaseModel, ConfigDict

from gec_hub.core import Edit, InputError, Language, Unit
from gec_hub.models.pretrained import GecModel
from gec_hub.models.sharding import sharded

Sentences = Sequence[Sequence[str]]
Thresholds = Mapping[str, float]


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


class Family(ABC):
    options_class: ClassVar[type[Options]]
    model_class: ClassVar[type[GecModel]]
    description: ClassVar[str]
    """The architecture in a sentence or two, for the card."""
    load_options: ClassVar[tuple[str, ...]] = ()
    """Further keyword arguments of `__init__`, which users may give to `gec_hub.load`."""

    decodes = False
    """Whether it predicts in many passes of a few tokens each."""
    shard = False
    """Whether `run` shares its work over the processes of a launch, which all make the same calls."""

    def __init__(self, model: GecModel, tokenizer: Any):
        self.model, self.tokenizer = model, tokenizer
        self.language: Language = model.config.language
        self.unit: Unit = model.config.unit

    @classmethod
    @abstractmethod
    def create(cls, options: Any, language: Language, unit: Unit, pairs: Iterable[Pair]) -> Self:
        """An untrained model. `pairs` is one lazy, seeded pass over each stage, to fit vocabularies on."""

    @abstractmethod
    def encode(self, pairs: Sequence[Pair]) -> list[Row]:
        """Any number of rows for each pair. It must draw no random numbers."""

    @abstractmethod
    def collate(self, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
        """The model's arguments. The `loss` that it returns is the mean over the rows' `weight` terms."""

    @abstractmethod
    def predict(self, sentences: Sentences, settings: Sequence[Thresholds]) -> list[list[list[Edit]]]:
        """For each full set of thresholds, each sentence's edits.

        Tuning passes a whole grid, so work that the settings share should be done once. The model is in
        evaluation mode and gradients are off. Sentences may be empty, or of any length.
        """

    def count(self, sentences: Sentences, most: int) -> None:
        """Keep at most this many n-grams of clean text with the model, for prediction."""
        raise InputError("ngrams: this family has no use for them; leave that section out")

    def run(self, sentences: Sentences, settings: Sequence[Thresholds] = ({},)) -> list[list[list[Edit]]]:
        """`predict`, with the model's own thresholds for those that a setting leaves out."""
        full = [{**self.model.config.thresholds, **each} for each in settings]
        self.model.eval()
        with torch.no_grad():
            if self.shard:
                return sharded(lambda own: self.predict(own, full), sentences)
            return self.predict(sentences, full)


class CorrectorFamily(Family):
    def correct(self, sentences: Sentences) -> list[list[Edit]]:
        return self.run(sentences)[0]


class DetectorFamily(Family):
    def detect(self, sentences: Sentences) -> list[list[Edit]]:
        return self.run(sentences)[0]
