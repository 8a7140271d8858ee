"""Running an encoder over sentences, and comparing the states that it gives."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from gec_hub.checkpoints.pinned import Pinned

Pieces = tuple[int, ...]
_BATCH_TOKENS = 768


def _batches(rows: Iterable[Pieces]) -> Iterator[list[Pieces]]:
    ordered, start = sorted(rows, key=lambda row: (-len(row), row)), 0
    while start < len(ordered):
        size = max(1, _BATCH_TOKENS // len(ordered[start]))
        yield ordered[start : start + size]
        start += size


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


class Encoder:
    """A sentence is cut at `limit` pieces. Sentences with the same pieces are read once."""

    def __init__(self, model: Pinned, auto_class: str, dtype: str, limit: int = 512, **config: int):
        self.model, self.tokenizer = model.load(auto_class, dtype, **config)
        positions = getattr(self.model.config, "max_position_embeddings", limit)
        self.limit = min(limit, positions, self.tokenizer.model_max_length)

    def _run(self, texts: Sequence[str], pick: Callable[[Any], Any]) -> list[np.ndarray]:
        import torch

        if not texts:
            return []
        encoded = self.tokenizer(
            list(texts), truncation=True, max_length=self.limit, split_special_tokens=True
        )
        rows = list(map(tuple, encoded["input_ids"]))
        results: dict[Pieces, np.ndarray] = {}
        with torch.inference_mode():
            for batch in _batches(set(rows)):
                inputs = self.tokenizer.pad(
                    {"input_ids": list(map(list, batch))}, padding_side="right", return_tensors="pt"
                )
                outputs = pick(self.model(**inputs.to(self.model.device))).float().cpu().numpy()
                results |= {row: output[: len(row)] for row, output in zip(batch, outputs, strict=True)}
        return [results[row] for row in rows]

    def states(self, texts: Sequence[str]) -> list[np.ndarray]:
        """The last layer at each position, the special ones at both ends included."""
        return self._run(texts, lambda output: output.last_hidden_state)

    def logits(self, texts: Sequence[str]) -> list[np.ndarray]:
        return self._run(texts, lambda output: output.logits)

    def means(self, texts: Sequence[str]) -> list[np.ndarray]:
        """The mean of each sentence's states, as a unit vector."""
        return [unit(states.mean(axis=0)) for states in self.states(texts)]


def best_matches(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the ordinary pieces of each sentence, the highest cosine with any position of the other."""
    cosines = unit(first) @ unit(second).T
    return cosines[1:-1].max(axis=1), cosines[:, 1:-1].max(axis=0)


def bertscore(first: np.ndarray, second: np.ndarray) -> float:
    """BERTScore's F1 (Zhang et al. 2020) of two sentences' states, without idf or rescaling."""
    if min(len(first), len(second)) <= 2:
        return 0.0
    precision, recall = (float(matches.mean(dtype=np.float64)) for matches in best_matches(first, second))
    return 2 * precision * recall / (precision + recall)
