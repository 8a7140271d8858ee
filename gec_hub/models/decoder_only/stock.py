"""Running a stock decoder-only model from the Hub as a corrector."""

from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from gec_hub.checkpoints.hub import hub_options
from gec_hub.checkpoints.loading import from_hub, load_model
from gec_hub.core import Corrector
from gec_hub.models import saving
from gec_hub.models.decoder_only.chat import Chat
from gec_hub.models.decoder_only.family import DecoderOnly
from gec_hub.models.decoder_only.model import DecoderOnlyConfig, DecoderOnlyModel
from gec_hub.models.precision import has_bf16
from gec_hub.models.prompts import Examples, make_prompt
from gec_hub.models.sharding import best_device
from gec_hub.models.spec import Precision
from gec_hub.models.verbatim import verbatim_corrector
from gec_hub.text import get_language


def load(
    location: str,
    language: str | None = None,
    prompt: str | None = None,
    examples: Examples = (),
    verbatim: bool = False,
    precision: Precision | None = None,
    **options: Any,
) -> Corrector:
    """A corrector of English, with the default prompt, unless it is told otherwise."""
    reads, hub = get_language(language or "en"), hub_options(options)
    asked = make_prompt(reads.code, prompt, examples)
    precision = precision or ("fp32" if verbatim else "auto")
    # A large model may not fit in 32 bits even while it is loaded.
    halved = precision == "bf16" or (
        precision != "fp32" and not options.get("device") and has_bf16(best_device())
    )
    network = load_model(
        AutoModelForCausalLM, location, dtype=torch.bfloat16 if halved else torch.float32, **hub
    )
    tokenizer = from_hub(AutoTokenizer, location, **hub)
    if verbatim:
        chat = Chat(tokenizer, asked)
        network.generation_config.eos_token_id = chat.ends(network)
        return verbatim_corrector(network, tokenizer, chat.prompt, reads.code, precision, options)
    config = DecoderOnlyConfig(
        language=reads.code,
        unit=reads.unit,
        base_model=location,
        prompt=asked.template,
        examples=asked.examples,
    )
    model = DecoderOnlyModel.around(config, network)
    family: Any = saving.ready(DecoderOnly, model, tokenizer, precision=precision, **options)
    return family
