"""Opening a GECToR checkpoint of either layout."""

import pickle
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from gec_hub.checkpoints.hub import HubOptions, explained, fetch, hub_options
from gec_hub.checkpoints.loading import from_hub, quiet
from gec_hub.core import GecError, InputError
from gec_hub.core.options import check_options
from gec_hub.corpora import download
from gec_hub.corpora.corpus import Download
from gec_hub.formats.folders import read_json
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.models.foreign import kind_by_name
from gec_hub.models.gector.corrector import Gector, GrammarlyReading, HubReading, Network, Reading
from gec_hub.models.gector.tags import KEEP, START, VERB, parse_verbs
from gec_hub.models.precision import place
from gec_hub.models.spec import Precision

_GRAMMARLY_DATA = "https://raw.githubusercontent.com/grammarly/gector/3d41d28/data"
_HUB_NAMES = {"bert.": "encoder.", "label_proj_layer.": "tags.", "d_proj_layer.": "flags."}
_GRAMMARLY_NAMES = {
    "text_field_embedder.token_embedder_bert.bert_model.": "encoder.",
    "tag_labels_projection_layer._module.": "tags.",
    "tag_detect_projection_layer._module.": "flags.",
}
_ENCODERS = {
    "bert": "google-bert/bert-base-cased",
    "roberta": "FacebookAI/roberta-base",
    "roberta-large": "FacebookAI/roberta-large",
    "xlnet": "xlnet/xlnet-base-cased",
}
"""By the first part of the name of Grammarly's file."""

Weights = Mapping[str, torch.Tensor]


class _Checkpoint(NamedTuple):
    encoder: str
    weights: Weights
    labels: Sequence[str]
    reading: Reading
    pad: int


def _renamed(weights: Weights, names: Mapping[str, str]) -> Weights:
    return {
        new + key.removeprefix(old): tensor
        for old, new in names.items()
        for key, tensor in weights.items()
        if key.startswith(old)
    }


def _read_weights(path: Path) -> Weights:
    with explained(path, RuntimeError, EOFError, pickle.UnpicklingError, safetensors.SafetensorError):
        if path.suffix == ".safetensors":
            return safetensors.torch.load_file(path)
        return dict(torch.load(path, "cpu", weights_only=True))


def _data_file(name: str, given: StrPath | None, beside: Path, option: str) -> Path:
    """One of Grammarly's files: as given, from beside the checkpoint, or from their repository."""
    if given:
        return Path(given).expanduser()
    places = (beside / Path(name).name, beside / name, beside / "data" / name)
    if found := next((place for place in places if place.is_file()), None):
        return found
    wanted = Download(f"{_GRAMMARLY_DATA}/{name}")
    try:
        download.fetch(wanted)
    except GecError as error:
        raise InputError(
            f"cannot download {wanted.url}; fetch it, and give its path as `{option}`"
        ) from error
    return download.folder_of(wanted) / wanted.name


def _from_hub_layout(location: str, encoder: str | None, hub: HubOptions) -> _Checkpoint:
    config = read_json(fetch(location, "config.json", **hub))
    try:
        file = fetch(location, "model.safetensors", **hub)
    except InputError:
        file = fetch(location, "pytorch_model.bin", **hub)
    try:
        labels = [config["id2label"][str(number)] for number in range(len(config["id2label"]))]
        encoder = encoder or config["model_id"]
    except (KeyError, TypeError) as error:
        raise InputError(f"its config.json lacks GECToR's {error}; restore it", location) from None
    with quiet():
        tokenizer = from_hub(AutoTokenizer, location, add_prefix_space=True, **hub)
    reading = HubReading(tokenizer, config.get("max_length") or 80)
    return _Checkpoint(
        encoder, _renamed(_read_weights(file), _HUB_NAMES), labels, reading, tokenizer.pad_token_id
    )


def _from_grammarly_layout(
    path: Path, encoder: str | None, labels: StrPath | None, hub: HubOptions
) -> _Checkpoint:
    weights = _renamed(_read_weights(path), _GRAMMARLY_NAMES)
    if not (encoder := encoder or _ENCODERS.get(path.name.partition("_")[0])):
        raise InputError("this file does not record its encoder; give its Hub id as `encoder`", path)
    tokenizer = from_hub(AutoTokenizer, encoder, **hub)
    rows = next((len(tensor) for key, tensor in weights.items() if re.search(r"word_embeddings?\.", key)), 0)
    if "_1_" in path.name or ("_0_" not in path.name and rows == len(tokenizer) + 1):
        tokenizer.add_tokens([START])
    tags = read_lines(_data_file("output_vocabulary/labels.txt", labels, path.parent, "labels"))
    return _Checkpoint(encoder, weights, tags, GrammarlyReading(tokenizer), tokenizer.pad_token_id)


def _network(checkpoint: _Checkpoint, name: str, hub: HubOptions) -> Network:
    """The encoder's configuration is the Hub's, and all the weights are the checkpoint's."""
    weights, config = checkpoint.weights, from_hub(AutoConfig, checkpoint.encoder, **hub)
    embeddings = [tensor for key, tensor in weights.items() if re.search(r"word_embeddings?\.", key)]
    if not (embeddings and "tags.weight" in weights and "flags.weight" in weights):
        raise InputError("these are not the weights of a GECToR model", name)
    if len(checkpoint.labels) - len(weights["tags.weight"]) not in (0, 1) or KEEP not in checkpoint.labels:
        counts = f"{len(weights['tags.weight']):,} tags, and its list has {len(checkpoint.labels):,}"
        raise InputError(f"this model has {counts}; give the `labels` that it was trained with", name)
    config.vocab_size = len(embeddings[0])
    network = Network(
        AutoModel.from_config(config), len(weights["tags.weight"]), len(weights["flags.weight"])
    )
    try:
        missing = [
            key for key in network.load_state_dict(weights, False).missing_keys if ".pooler." not in key
        ]
    except RuntimeError:
        missing = ["its layers"]
    if missing:
        raise InputError(f"{missing[0]} of {checkpoint.encoder} do not fit; give the right `encoder`", name)
    return network


def load(
    location: str,
    keep_confidence: float = 0.0,
    min_error_probability: float = 0.0,
    passes: int = 5,
    verbs: StrPath | None = None,
    labels: StrPath | None = None,
    encoder: str | None = None,
    device: Any = None,
    precision: Precision = "fp32",
    **options: Any,
) -> Gector:
    """`location` is a Hub id, a folder, or one of Grammarly's `.th` files, which needs `labels`."""
    hub = hub_options(options)
    check_options(load, {key: value for key, value in options.items() if key not in hub}, "a GECToR model")
    if passes < 1:
        raise InputError(f"passes must be at least 1, not {passes}")
    path, of_encoder = Path(location).expanduser(), hub.copy()
    if kind_by_name(location):
        checkpoint, folder = _from_grammarly_layout(path, encoder, labels, hub), path.parent
    elif labels:
        raise InputError("this model's labels are in its config.json; leave `labels` out", location)
    else:
        checkpoint, folder = _from_hub_layout(location, encoder, hub), path
        of_encoder.pop("revision", None)
    network = _network(checkpoint, location, of_encoder)
    place(network, device, precision)
    inflects = any(label.startswith(VERB) for label in checkpoint.labels)
    forms = read_lines(_data_file("verb-form-vocab.txt", verbs, folder, "verbs")) if inflects else []
    settings = keep_confidence, min_error_probability, passes
    return Gector(
        network, checkpoint.reading, checkpoint.pad, checkpoint.labels, parse_verbs(forms), *settings
    )
