"""Stock encoder-decoders: running one from the Hub as a corrector, and exporting ours as one."""

import json
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from gec_hub.checkpoints.hub import hub_options
from gec_hub.checkpoints.loading import from_hub, load_model
from gec_hub.core import Corrector, InputError
from gec_hub.formats.folders import new_folder
from gec_hub.formats.lines import StrPath
from gec_hub.models import saving
from gec_hub.models.locate import locate, read_config
from gec_hub.models.seq2seq.conditions import get_condition
from gec_hub.models.seq2seq.family import Seq2Seq
from gec_hub.models.seq2seq.model import T5_TYPES, Seq2SeqConfig, Seq2SeqModel
from gec_hub.models.spec import Precision
from gec_hub.models.verbatim import verbatim_corrector
from gec_hub.text import get_language

# An export keeps these under this key of `task_specific_params`, which other programs pass over.
_KEY = "gec_hub"
_SETTINGS = (
    "format_version",
    "language",
    "unit",
    "thresholds",
    "settings",
    "precision",
    "condition",
    "prefix",
    "max_length",
)
# Without its second decoder, a model reads and writes as these do.
_ONE_DECODER = {"3": "1", "3'": "1", "7": "5", "7'": "5"}


def load(
    location: str,
    language: str | None = None,
    prefix: str | None = None,
    precision: Precision | None = None,
    verbatim: bool = False,
    **options: Any,
) -> Corrector:
    """A stock model as a corrector: of English, with no prefix, unless it is an export or told otherwise."""
    hub = hub_options(options)
    network = load_model(AutoModelForSeq2SeqLM, location, dtype=torch.float32, **hub)
    tokenizer = from_hub(AutoTokenizer, location, **hub)
    if verbatim:
        config = _config(network, language, prefix)
        source = get_condition(config.condition, config.prefix).source
        return verbatim_corrector(
            network,
            tokenizer,
            lambda line: tokenizer.encode(source(line)),
            config.language,
            precision,
            options,
        )
    model = as_corrector(network, language, prefix)
    family: Any = saving.ready(Seq2Seq, model, tokenizer, precision=precision, **options)
    return family


def as_corrector(network: Any, language: str | None, prefix: str | None) -> Seq2SeqModel:
    return Seq2SeqModel.around(_config(network, language, prefix), network)


def _config(network: Any, language: str | None, prefix: str | None) -> Seq2SeqConfig:
    name, reads = network.name_or_path, get_language(language or "en")
    if network.main_input_name != "input_ids":
        raise InputError(f"{name} does not read text; choose a model such as a T5 or a BART")
    settings = {"language": reads.code, "unit": reads.unit}
    settings |= (getattr(network.config, "task_specific_params", None) or {}).get(_KEY, {})
    if prefix is not None:
        if settings.get("condition"):
            raise InputError("this model's condition brings its own prefixes; leave `prefix` out")
        settings["prefix"] = prefix + " " * prefix.endswith(":")
    return Seq2SeqConfig(base_model=name, **settings)


def export(name: StrPath, out: StrPath) -> None:
    """Write the encoder, the first decoder and the tokenizer as a stock model, into a new folder."""
    location = locate(name)
    if read_config(location)["model_type"] != Seq2SeqConfig.model_type:
        raise InputError(f"{name} is not a model of the family seq2seq, so there is nothing to export")
    model = load_model(Seq2SeqModel, location)
    settings = {key: getattr(model.config, key) for key in _SETTINGS}
    settings["condition"] = _ONE_DECODER.get(settings["condition"], settings["condition"])
    model.network.config.task_specific_params = {_KEY: settings}
    with new_folder(out) as folder:
        saving.save_parts(model.network, from_hub(AutoTokenizer, location), folder)
        if model.network.config.model_type in T5_TYPES:
            # The library writes `true` for every T5. Its earlier versions, and converters, would believe it.
            path = folder / "config.json"
            config = json.loads(path.read_bytes()) | {"tie_word_embeddings": model.config.tied_head}
            path.write_text(json.dumps(config, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
