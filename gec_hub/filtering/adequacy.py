"""How closely the two sides of a pair agree, by Hub models: translation, and embedding similarity."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from gec_hub.core import InputError
from gec_hub.lm.pretrained import load_pretrained
from gec_hub.lm.protocol import batched

_BATCH, _MAX_TOKENS = 16, 512


@torch.inference_mode()
def _by_length(model: Any, tokenizer: Any, texts: Sequence[str], function: Callable[[Any], Any]) -> list[Any]:
    """Run `function` on batches of texts of like length, and return its results in the texts' order."""
    order = sorted(range(len(texts)), key=lambda index: -len(texts[index]))
    limit = min(_MAX_TOKENS, tokenizer.model_max_length)
    results: dict[int, Any] = {}
    for batch in batched(tqdm(order, unit=" sentences", disable=None), _BATCH):
        options = {"padding": True, "truncation": True, "max_length": limit, "return_tensors": "pt"}
        inputs = tokenizer([texts[index] for index in batch], **options).to(model.device)
        results.update(zip(batch, function(inputs), strict=True))
    return [results[index] for index in range(len(texts))]


def translate(name: str, texts: Sequence[str]) -> list[str]:
    """With a Japanese-to-English model such as Helsinki-NLP/opus-mt-ja-en, decoding as it says to."""
    model, tokenizer = load_pretrained("AutoModelForSeq2SeqLM", name, "a translation model")
    if hasattr(tokenizer, "src_lang"):
        raise InputError("this model needs language codes; name a ja-en model, or give --translations", name)
    positions = getattr(model.config, "max_position_embeddings", _MAX_TOKENS)

    def decode(inputs: Any) -> list[str]:
        longest = min(positions, 3 * inputs["input_ids"].shape[1] + 10)
        outputs = model.generate(
            inputs["input_ids"], attention_mask=inputs["attention_mask"], max_length=longest, do_sample=False
        )
        return tokenizer.batch_decode(outputs, skip_special_tokens=True)

    return _by_length(model, tokenizer, texts, decode)


def similarities(name: str, first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    """The cosine between the mean token states of each pair, from a multilingual sentence encoder."""
    model, tokenizer = load_pretrained("AutoModel", name, "a sentence encoder")

    def embed(inputs: Any) -> np.ndarray:
        states = model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
        return torch.nn.functional.normalize(states.sum(1)).cpu().numpy()

    left, right = (np.array(_by_length(model, tokenizer, texts, embed)) for texts in (first, second))
    return (left * right).sum(1, dtype=np.float64)
