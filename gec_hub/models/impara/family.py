"""Training the quality estimator on partial corrections, ranked by their edits' impact."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, Self

import torch
from pydantic import PositiveInt

from gec_hub.checkpoints.cpu_layers import use_cpu_layers
from gec_hub.checkpoints.texts import Embedder, by_length
from gec_hub.core import Edit, Unit, apply_to_tokens
from gec_hub.models.encoder import EncoderOptions
from gec_hub.models.family import Family, Pair, Row
from gec_hub.models.impara.model import ImparaModel
from gec_hub.models.predictor import Sentences, Thresholds
from gec_hub.text import get_language

_Key = tuple[tuple[str, ...], tuple[Edit, ...]]
"""A source, and its edits that correct something."""


class ImparaOptions(EncoderOptions):
    draws: PositiveInt = 10
    """The most pairs of partial corrections to draw from one sentence."""


def draw_subsets(size: int, most: int, seed: str) -> Iterator[tuple[list[bool], list[bool]]]:
    """Which of `size` edits to make: a subset of any size, and a copy with about one edit flipped."""
    generator = random.Random(seed)
    for _ in range(min(most, size * (size - 1) // 2)):
        chosen = set(generator.sample(range(size), generator.randint(1, size)))
        first = [index in chosen for index in range(size)]
        yield first, [made != (generator.random() < 1 / size) for made in first]


class ImparaFamily(Family):
    options_class = ImparaOptions
    model_class = ImparaModel
    description = (
        "IMPARA's quality estimator (Maeda et al. 2022): a linear layer on the mean of an encoder's states, "
        "trained to prefer the partial correction whose edits have more impact. Give its folder to "
        "`gec-hub score --metric impara --model`. As a detector, it flags a poor sentence whole."
    )

    def __init__(self, model: ImparaModel, tokenizer: Any):
        super().__init__(model, tokenizer)
        self._join = get_language(self.language).separator.join
        self._rows: dict[_Key, list[Row]] = {}

    @classmethod
    def create(cls, options: ImparaOptions, language: str, unit: Unit, pairs: Iterable[Pair]) -> Self:
        return cls(
            *ImparaModel.create(options, language=language, unit=unit, draws=options.draws, num_labels=1)
        )

    @cached_property
    def _embed(self) -> Embedder:
        """The encoder as it was before training."""
        embedder = Embedder(self.config.base_model)
        use_cpu_layers(embedder.model)
        return embedder

    def _made(self, key: _Key, chosen: Iterable[bool]) -> str:
        return self._join(apply_to_tokens(key[0], compress(key[1], chosen), lenient=True))

    def _impacts(self, keys: Sequence[_Key]) -> Iterator[list[float]]:
        """How far the full correction moves when each edit is left out."""
        texts = [
            self._made(key, (index != left_out for index in range(len(key[1]))))
            for key in keys
            for left_out in range(-1, len(key[1]))
        ]
        with torch.autocast(self.model.device.type, enabled=False):
            vectors = iter(self._embed(texts) if texts else ())
        for _, edits in keys:
            full = next(vectors)
            yield [1 - float(full @ next(vectors)) for _ in edits]

    def _ranked(self, key: _Key, impacts: Sequence[float]) -> Iterator[Row]:
        for subsets in draw_subsets(len(impacts), self.config.draws, " ".join(key[0])):
            worse, better = sorted((sum(compress(impacts, own)), self._made(key, own)) for own in subsets)
            if worse[0] < better[0] and worse[1] != better[1]:
                ids = self._split([better[1], worse[1]])["input_ids"]
                yield Row(2 * max(map(len, ids)), 1, ids)

    def _split(self, texts: list[str]) -> Any:
        return self.tokenizer(
            texts, truncation=True, max_length=self.config.max_length, split_special_tokens=True
        )

    def encode(self, pairs: Sequence[Pair]) -> list[Row]:
        """A sentence with fewer than two edits gives no rows."""
        keys = [
            (tuple(pair.source), tuple(e for e in pair.edits if e.replacement is not None)) for pair in pairs
        ]
        new = [key for key in dict.fromkeys(keys) if len(key[1]) > 1 and key not in self._rows]
        for key, impacts in zip(new, self._impacts(new), strict=True):
            self._rows[key] = list(self._ranked(key, impacts))
        return [row for key in keys for row in self._rows.get(key, ())]

    def collate(self, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
        ids = [own for row in rows for own in row.features]
        return {
            **self.tokenizer.pad({"input_ids": ids}, return_tensors="pt"),
            "better": torch.arange(0, len(ids), 2),
        }

    def predict(self, sentences: Sentences, settings: Sequence[Thresholds]) -> list[list[list[Edit]]]:
        def doubt(inputs: Any) -> list[float]:
            return (
                (-self.model(inputs["input_ids"], inputs["attention_mask"]).logits[:, 0]).sigmoid().tolist()
            )

        doubts = by_length(self.model, self.tokenizer, list(map(self._join, sentences)), doubt)
        return [
            [
                [Edit(0, len(tokens), None, confidence=own)]
                if tokens and own > thresholds["threshold"]
                else []
                for tokens, own in zip(sentences, doubts, strict=True)
            ]
            for thresholds in settings
        ]

    def detect(self, sentences: Sentences) -> list[list[Edit]]:
        return self.run(sentences)[0]


FAMILY = ImparaFamily
