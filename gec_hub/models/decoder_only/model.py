"""A Hub decoder-only model, with the prompt that makes it a corrector."""

from dataclasses import field
from inspect import signature
from typing import Any, ClassVar, Self, Unpack

import torch
from transformers import AutoConfig, AutoModelForCausalLM
from transformers.configuration_utils import SubConfigSpec
from transformers.modeling_outputs import CausalLMOutput

from gec_hub.checkpoints.hub import HubOptions
from gec_hub.checkpoints.loading import load_model
from gec_hub.models.batching import IGNORE
from gec_hub.models.decoding import keep_plain_settings
from gec_hub.models.pretrained import GecConfig, GecModel, register
from gec_hub.models.seq2seq.conditions import get_condition


class DecoderOnlyConfig(GecConfig):
    """`network` configures the stock model. `max_length` is the most subwords of text in a prompt."""

    model_type = "gec-decoder-only"
    default_thresholds: ClassVar[dict[str, float]] = {"threshold": 0.0}
    sub_configs_defaults: ClassVar[dict[str, Any]] = {"network": SubConfigSpec(AutoConfig, "llama")}

    network: Any = None
    prompt: str = "{text}"
    examples: list[list[str]] = field(default_factory=list)
    max_length: int = 256


class DecoderOnlyModel(GecModel):
    config_class = DecoderOnlyConfig
    base_model_prefix = "network"
    head_modules: ClassVar[tuple[str, ...]] = ()
    condition = get_condition(None, "")
    _supports_sdpa = True

    def __init__(self, config: DecoderOnlyConfig):
        super().__init__(config)
        self._adopt(AutoModelForCausalLM.from_config(config.network))
        self.post_init()

    def _adopt(self, network: Any) -> None:
        self.network = network
        keep_plain_settings(network)

    @classmethod
    def around(cls, config: DecoderOnlyConfig, network: Any) -> Self:
        """A model on this very network, whose weights stay as they are."""
        config.network, network.config.name_or_path = network.config, ""
        # Only this configuration is saved, and a chat model's own may lack the token that ends a turn.
        network.config.eos_token_id = network.generation_config.eos_token_id
        with torch.device("meta"):
            model = cls(config)
        model._adopt(network)
        return model

    @classmethod
    def from_base(cls, config: Any, **hub: Unpack[HubOptions]) -> Self:
        return cls.around(
            config, load_model(AutoModelForCausalLM, config.base_model, dtype=torch.float32, **hub)
        )

    def to(self, *arguments: Any, **options: Any) -> Any:
        """Rotary frequencies keep their 32 bits: in fewer, positions drift."""
        exact = {name: buffer for name, buffer in self.named_buffers() if name.endswith("inv_freq")}
        super().to(*arguments, **options)
        for name, buffer in exact.items():
            owner, _, own = name.rpartition(".")
            setattr(self.get_submodule(owner), own, buffer.to(self.get_buffer(name).device))
        return self

    def generate(self, *inputs: Any, **options: Any) -> Any:
        return self.network.generate(*inputs, **options)

    def forward(self, input_ids: torch.Tensor, labels: torch.Tensor | None = None, **options: Any) -> Any:
        """`labels` are `input_ids` with `IGNORE` in place of the prompt. Rows are padded at the right."""
        if labels is None:
            return self.network(input_ids=input_ids, **options)
        # Nothing is predicted for the prompts, and the output layer is much of a small model's work.
        kept = labels.shape[1] - int((labels != IGNORE).any(0).int().argmax())
        if "logits_to_keep" in signature(self.network.forward).parameters:
            options["logits_to_keep"] = kept
        logits = self.network(input_ids=input_ids[:, :-1], use_cache=False, **options).logits[:, -kept:]
        counted = labels[:, -kept:] != IGNORE
        loss = torch.nn.functional.cross_entropy(logits[counted].float(), labels[:, -kept:][counted])
        return CausalLMOutput(loss=loss, logits=logits)


register(DecoderOnlyModel)
