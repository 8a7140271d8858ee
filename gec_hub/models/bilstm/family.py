"""Training rows and predictions for the BiLSTM detector."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Self

import torch
from pydantic import Field, PositiveInt

from gec_hub.core import Unit, token_labels
from gec_hub.models.batching import IGNORE, by_length, pad
from gec_hub.models.bilstm.model import PAD, UNKNOWN, BiLstmDetectorConfig, BiLstmDetectorModel
from gec_hub.models.bilstm.vocabulary import frequent, word_tokenizer, word_vectors
from gec_hub.models.detection import LABELS
from gec_hub.models.family import Family, Options, Pair, Row
from gec_hub.models.predictor import Sentences
from gec_hub.models.word_detector import WordDetector

_WORD_END = 16
"""A very long word is spelt by this many characters from each end."""


class BiLstmOptions(Options):
    word_size: PositiveInt = 300
    character_size: PositiveInt = 100
    head_size: PositiveInt = 50
    dropout: float = Field(default=0.0, ge=0, lt=1)
    min_count: PositiveInt = 2
    """Rarer words and characters are unknown, which is how the model learns what to do with new ones."""
    max_words: PositiveInt = 100_000
    vectors_from: str | None = None
    """A Hub encoder whose input embeddings start the word vectors."""


class BiLstmDetector(Family, WordDetector):
    options_class = BiLstmOptions
    model_class = BiLstmDetectorModel
    description = (
        "A word embedding joined to a character BiLSTM, then a word BiLSTM, a tanh layer and a softmax, "
        "which give the probability that each token is wrong (Arai 2020). An omission is marked on the token "
        "after it."
    )

    def __init__(self, model: BiLstmDetectorModel, tokenizer: Any):
        super().__init__(model, tokenizer)
        self._characters = {char: index for index, char in enumerate(model.config.characters, UNKNOWN + 1)}
        self._lookup = lru_cache(1 << 17)(self._ids)

    @classmethod
    def create(cls, options: Any, language: str, unit: Unit, pairs: Iterable[Pair]) -> Self:
        words = Counter(word for pair in pairs for word in pair.source)
        characters: Counter[str] = Counter()
        for word, count in words.items():
            for char in word:
                characters[char] += count
        tokenizer = word_tokenizer(words, options.min_count, options.max_words)
        config = BiLstmDetectorConfig(
            language=language,
            unit=unit,
            **LABELS,
            vocab_size=len(tokenizer),
            characters="".join(frequent(characters, options.min_count)),
            **options.model_dump(include={"word_size", "character_size", "head_size", "dropout"}),
        )
        model = BiLstmDetectorModel(config)
        model.head.start_at_prior()
        if options.vectors_from:
            known = tokenizer.convert_ids_to_tokens(range(UNKNOWN + 1, len(tokenizer)))
            vectors = word_vectors(known, options.vectors_from, language, options.word_size)
            model.words.weight.data[UNKNOWN + 1 :] = vectors
        return cls(model, tokenizer)

    def _ids(self, word: str) -> tuple[int, list[int]]:
        """A word's id, and those of its characters."""
        if len(word) > 2 * _WORD_END:
            word = word[:_WORD_END] + word[-_WORD_END:]
        backend = self.tokenizer.backend_tokenizer
        folded = backend.normalizer.normalize_str(word.encode(errors="replace").decode())
        characters = [self._characters.get(char, UNKNOWN) for char in word]
        return backend.token_to_id(folded) or UNKNOWN, characters or [UNKNOWN]

    def inputs(self, sentences: Sentences) -> dict[str, torch.Tensor]:
        """The model's arguments. Each distinct word is spelt once."""
        rows: dict[str, int] = {}
        spelling_ids = [[rows.setdefault(word, len(rows)) for word in sentence] for sentence in sentences]
        return {
            "input_ids": pad([[self._lookup(word)[0] for word in sentence] for sentence in sentences], PAD),
            "spellings": pad([self._lookup(word)[1] for word in rows], PAD),
            "spelling_ids": pad(spelling_ids, 0),
        }

    def encode(self, pairs: Sequence[Pair]) -> list[Row]:
        return [Row(len(pair.source), len(pair.source), pair) for pair in pairs]

    def collate(self, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
        labels = [token_labels(row.length, row.features.edits) for row in rows]
        return {**self.inputs([row.features.source for row in rows]), "labels": pad(labels, IGNORE)}

    @torch.no_grad()
    def probabilities(self, sentences: Sentences) -> list[list[float]]:
        found: list[list[float]] = [[] for _ in sentences]
        filled, device = [index for index, sentence in enumerate(sentences) if sentence], self.model.device
        for batch in by_length([len(sentences[index]) for index in filled], device):
            indices = [filled[index] for index in batch]
            inputs = self.inputs([sentences[index] for index in indices])
            logits = self.model(**{name: tensor.to(device) for name, tensor in inputs.items()}).logits
            rows = logits.float().softmax(-1)[..., 1].tolist()
            for index, row in zip(indices, rows, strict=True):
                found[index] = row[: len(sentences[index])]
        return found
