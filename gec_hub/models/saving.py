"""A family's model and tokenizer, to and from a folder or the Hub."""

import shutil
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from transformers import AutoTokenizer

from gec_hub.checkpoints.loading import from_hub, load_model, quiet
from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath
from gec_hub.models.family import Family
from gec_hub.models.precision import place
from gec_hub.models.pretrained import ADAPTER_FOLDER
from gec_hub.models.sharding import join_processes


def save(family: Family, folder: Path) -> None:
    save_parts(family.model, family.tokenizer, folder)


def save_parts(model: Any, tokenizer: Any, folder: Path) -> None:
    with quiet():
        model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    # safetensors makes files that only their owner can read.
    for weights in folder.glob("model*.safetensors"):
        shutil.copymode(folder / "config.json", weights)


def save_adapter(family: Family, adapted: Any, folder: Path, dtype: torch.dtype) -> None:
    """Save the adapter and head of the `PeftModel` around the family's model, and not its base."""
    family.model.config.adapter = True
    family.model.config.architectures = [type(family.model).__name__]
    family.model.save_stub(folder)
    family.model.config.save_pretrained(folder)
    family.tokenizer.save_pretrained(folder)
    adapted.active_peft_config.base_model_name_or_path = family.model.config.base_model
    adapted.save_pretrained(folder / ADAPTER_FOLDER, save_embedding_layers=False)
    (folder / ADAPTER_FOLDER / "README.md").unlink()
    path = folder / ADAPTER_FOLDER / "adapter_model.safetensors"
    weights = {
        name: t.to(dtype) if t.is_floating_point() else t
        for name, t in safetensors.torch.load_file(path).items()
    }
    content = safetensors.torch.save(weights, {"format": "pt"})
    path.unlink()
    path.write_bytes(content)


def bind(kind: type[Family], model: Any, tokenizer: Any, **options: Any) -> Family:
    """The family around a loaded model. An option is one of its thresholds, or of its `load_options`."""
    thresholds = model.config.thresholds
    if unknown := sorted(options.keys() - thresholds.keys() - set(kind.load_options)):
        known = ", ".join([*thresholds, *kind.load_options, "device", "precision", "shard"])
        raise InputError(f"this model has no option {unknown[0]!r}; choose from {known}")
    for name in options.keys() & thresholds.keys():
        value = options.pop(name)
        if not isinstance(value, int | float) or value != value:
            raise InputError(f"{name} must be a number, not {value!r}")
        thresholds[name] = value
    return kind(model, tokenizer, **options)


def load(kind: type[Family], name: StrPath, **options: Any) -> Family:
    return ready(kind, load_model(kind.model_class, name), from_hub(AutoTokenizer, name), **options)


def ready(
    kind: type[Family],
    model: Any,
    tokenizer: Any,
    device: Any = None,
    precision: str | None = None,
    shard: bool = False,
    **options: Any,
) -> Family:
    """Ready to predict: on the GPU if there is one, and at the precision saved with the model."""
    family = bind(kind, model, tokenizer, **options)
    own_device = join_processes() if shard else None
    place(family, own_device if device is None else device, precision or model.config.precision)
    family.shard = shard
    return family
