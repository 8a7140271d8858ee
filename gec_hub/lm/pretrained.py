"""Loading a Hub model with its tokenizer, onto this process's device."""

from typing import Any

import torch
import transformers
from accelerate import PartialState

from gec_hub.core import InputError


def load_pretrained(auto_class: str, name: str, expected: str) -> tuple[Any, Any]:
    """`expected` says what `name` should have been, for the error."""
    try:
        model = getattr(transformers, auto_class).from_pretrained(name, dtype=torch.float32)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    except (ImportError, OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot be loaded as {expected} ({reason})", name) from error
    return model.to(PartialState().device).eval(), tokenizer
