"""A Hub model with its tokenizer, on this process's device, run over texts in batches."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
import transformers
from accelerate import PartialState
from tqdm import tqdm

from gec_hub.checkpoints.loading import from_hub, load_model
from gec_hub.core import InputError, batched

MAX_TOKENS = 512
"""Where `by_length` cuts a text."""
_BATCH = 16


def load_pretrained(auto_class: str, name: str, expected: str) -> tuple[Any, Any]:
    """`expected` says what `name` should have been, for the error."""
    try:
        model = load_model(getattr(transformers, auto_class), name, dtype=torch.float32)
        tokenizer = from_hub(transformers.AutoTokenizer, name)
    except InputError as error:
        raise InputError(f"expected {expected}: {error}") from error
    return model.to(PartialState().device).eval(), tokenizer


@torch.inference_mode()
def by_length(model: Any, tokenizer: Any, texts: Sequence[str], function: Callable[[Any], Any]) -> list[Any]:
    """Run `function` on batches of texts of like length, and return its results in the texts' order."""
    order = sorted(range(len(texts)), key=lambda index: -len(texts[index]))
    limit = min(MAX_TOKENS, tokenizer.model_max_length)
    results: dict[int, Any] = {}
    for batch in batched(tqdm(order, unit=" sentences", disable=None, leave=False, delay=2), _BATCH):
        options = {"padding": True, "truncation": True, "max_length": limit, "return_tensors": "pt"}
        inputs = tokenizer([texts[index] for index in batch], **options).to(model.device)
        results.update(zip(batch, function(inputs), strict=True))
    return [results[index] for index in range(len(texts))]


class Embedder:
    """Each text's mean token state in an encoder's last layer, as a unit vector."""

    def __init__(self, name: str):
        self.model, self.tokenizer = load_pretrained("AutoModel", name, "a sentence encoder")

    def _embed(self, inputs: Any) -> np.ndarray:
        states = self.model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
        return torch.nn.functional.normalize(states.sum(1)).cpu().numpy()

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        return np.array(by_length(self.model, self.tokenizer, texts, self._embed))
