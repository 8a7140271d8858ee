"""Loading a Hub model with its tokenizer, onto this process's device, and running it in batches."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
import transformers
from accelerate import PartialState
from tqdm import tqdm

from gec_hub.core import InputError
from gec_hub.lm.protocol import batched

MAX_TOKENS = 512
"""Where `by_length` cuts a text."""
_BATCH = 16


def load_pretrained(auto_class: str, name: str, expected: str) -> tuple[Any, Any]:
    """`expected` says what `name` should have been, for the error."""
    try:
        model = getattr(transformers, auto_class).from_pretrained(name, dtype=torch.float32)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    except (ImportError, OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot be loaded as {expected} ({reason})", name) from error
    return model.to(PartialState().device).eval(), tokenizer


@torch.inference_mode()
def by_length(model: Any, tokenizer: Any, texts: Sequence[str], function: Callable[[Any], Any]) -> list[Any]:
    """Run `function` on batches of texts of like length, and return its results in the texts' order."""
    order = sorted(range(len(texts)), key=lambda index: -len(texts[index]))
    limit = min(MAX_TOKENS, tokenizer.model_max_length)
    results: dict[int, Any] = {}
    for batch in batched(tqdm(order, unit=" sentences", disable=None, leave=False), _BATCH):
        options = {"padding": True, "truncation": True, "max_length": limit, "return_tensors": "pt"}
        inputs = tokenizer([texts[index] for index in batch], **options).to(model.device)
        results.update(zip(batch, function(inputs), strict=True))
    return [results[index] for index in range(len(texts))]
