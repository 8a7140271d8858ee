"""How closely the two sides of a pair agree, by their embeddings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from gec_hub.lm.pretrained import by_length, load_pretrained


def similarities(name: str, first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    """The cosine between the mean token states of each pair, from a multilingual sentence encoder."""
    model, tokenizer = load_pretrained("AutoModel", name, "a sentence encoder")

    def embed(inputs: Any) -> np.ndarray:
        states = model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
        return torch.nn.functional.normalize(states.sum(1)).cpu().numpy()

    left, right = (np.array(by_length(model, tokenizer, texts, embed)) for texts in (first, second))
    return (left * right).sum(1, dtype=np.float64)
