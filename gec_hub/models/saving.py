"""A family's model and tokenizer, to and from a folder or the Hub."""

import json
import logging
import shutil
from pathlib import Path
from typing import Any, Unpack

import safetensors.torch
import torch
from transformers import AutoTokenizer

from gec_hub.checkpoints.hub import HubOptions, fetch, hub_options
from gec_hub.checkpoints.loading import from_hub, load_model, quiet
from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath
from gec_hub.models import PREDICTORS
from gec_hub.models.family import Family
from gec_hub.models.precision import place
from gec_hub.models.predictor import settle
from gec_hub.models.sharding import join_processes
from gec_hub.models.spec import ADAPTER_FOLDER, ModelSpec, Precision
from gec_hub.models.splitter import TOKENIZER_FILE, Splitter

logger = logging.getLogger(__name__)

_LARGE_VOCABULARY = 150_000
"""An adapter leaves a tokenizer of more subwords in its base, since that would outweigh it."""


def _add_graph(config: Any, folder: Path) -> None:
    """Export a model that is to run in ONNX Runtime."""
    if config.model_type.removeprefix("gec-") in PREDICTORS and config.precision in ("auto", "int8"):
        from gec_hub.models.onnx.export import ExportError, export

        try:
            export(folder)
        except ExportError as error:
            logger.warning("%s", error)


def save(family: Family, folder: Path) -> None:
    save_parts(family.model, family.tokenizer, folder)


def save_parts(model: Any, tokenizer: Any, folder: Path) -> None:
    with quiet():
        model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    # safetensors makes files that only their owner can read.
    for weights in folder.glob("model*.safetensors"):
        shutil.copymode(folder / "config.json", weights)
    _add_graph(model.config, folder)


def _rules(splitter: Splitter) -> tuple[object, ...]:
    record = json.loads(splitter.backend.to_str())
    return record.pop("model")["type"], record, splitter.backend.get_vocab()


def _can_use_bases_tokenizer(family: Family) -> bool:
    """transformers may have altered the base's file, which is all that prediction without it can read."""
    config, tokenizer = family.config, family.tokenizer
    if len(tokenizer) < _LARGE_VOCABULARY or not hasattr(tokenizer, "backend_tokenizer"):
        return False
    try:
        published = Splitter.from_file(
            fetch(config.base_model, TOKENIZER_FILE, revision=config.base_revision)
        )
    except InputError:
        return False
    return _rules(published) == _rules(Splitter.of(tokenizer))


def save_adapter(family: Family, adapted: Any, folder: Path, dtype: torch.dtype) -> None:
    """Save the adapter and head of the `PeftModel` around the family's model, and not its base."""
    family.model.config.adapter = True
    family.model.config.architectures = [type(family.model).__name__]
    family.model.save_companions(folder)
    family.model.config.save_pretrained(folder)
    if not _can_use_bases_tokenizer(family):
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
    _add_graph(family.config, folder)


def load_tokenizer(name: StrPath, config: ModelSpec, **hub: Unpack[HubOptions]) -> Any:
    """The model's own, or its base's if it was saved without one."""
    if config.base_model:
        try:
            fetch(name, "tokenizer_config.json", **hub)
        except InputError:
            return from_hub(AutoTokenizer, config.base_model, **config.base_options(name, hub))
    return from_hub(AutoTokenizer, name, **hub)


def load(kind: type[Family], name: StrPath, **options: Any) -> Family:
    """A saved model in torch, with the options of `gec_hub.load`."""
    hub = hub_options(options)
    model = load_model(kind.model_class, name, **hub)
    return ready(kind, model, load_tokenizer(name, model.config, **hub), **options)


def bind(kind: type[Family], model: Any, tokenizer: Any, **options: Any) -> Family:
    """The family around a loaded model. An option is a setting, a threshold or one of the family's own."""
    return kind(model, tokenizer, **settle(model.config, kind.takes_options(), options))


def ready(
    kind: type[Family],
    model: Any,
    tokenizer: Any,
    device: Any = None,
    precision: Precision | None = None,
    shard: bool = False,
    **options: Any,
) -> Family:
    """Ready to predict: on the GPU if there is one, and at the precision saved with the model."""
    hub = hub_options(options)
    family = bind(kind, model, tokenizer, **{key: value for key, value in options.items() if key not in hub})
    own_device = join_processes() if shard else None
    place(model, own_device if device is None else device, precision or model.config.precision)
    family.shard = family.system.shard = shard
    return family
