"""The base of every model that puts a word-level head on a Hub encoder."""

from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from pydantic import Field
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.configuration_utils import SubConfigSpec

from gec_hub.checkpoints.loading import from_hub, load_model
from gec_hub.core import InputError
from gec_hub.models.family import Options
from gec_hub.models.pretrained import GecConfig, GecModel


class EncoderOptions(Options):
    encoder: str
    """A Hub id or a folder."""
    encoder_config: dict[str, Any] = {}  # noqa: RUF012
    """Changes to its configuration. A smaller `num_hidden_layers` keeps the lower layers."""
    max_length: int = Field(default=128, ge=8)
    """Subwords in one window. Longer sentences are read in overlapping windows."""


class EncoderConfig(GecConfig):
    sub_configs_defaults: ClassVar[dict[str, Any]] = {"encoder": SubConfigSpec(AutoConfig, "bert")}

    encoder: Any = None
    max_length: int = 128


def _without_pooler(encoder: Any) -> Any:
    if hasattr(encoder, "pooler"):
        encoder.pooler = None
    return encoder


class EncoderModel(GecModel):
    """A subclass adds its `head`, whose buffers are only ever loaded, and then calls `post_init()`."""

    base_model_prefix = "encoder"
    _supports_sdpa = True

    def __init__(self, config: EncoderConfig):
        super().__init__(config)
        self.encoder = _without_pooler(AutoModel.from_config(config.encoder))

    @classmethod
    def create(cls, options: EncoderOptions, **settings: Any) -> tuple[Self, Any]:
        """A new model on `options.encoder`, and its tokenizer. `settings` go to the configuration."""
        encoder = from_hub(AutoConfig, options.encoder)
        if unknown := [key for key in options.encoder_config if not hasattr(encoder, key)]:
            raise InputError(f"model.encoder_config: {options.encoder} has no setting {unknown[0]!r}")
        encoder.update(options.encoder_config)
        tokenizer = from_hub(AutoTokenizer, options.encoder)
        # RoBERTa's first two positions are reserved.
        positions = getattr(encoder, "max_position_embeddings", options.max_length + 2) - 2
        length = min(options.max_length, tokenizer.model_max_length, positions)
        base = str(Path(options.encoder).resolve()) if Path(options.encoder).is_dir() else options.encoder
        config = cls.config_class(encoder=encoder, base_model=base, max_length=length, **settings)
        return cls.from_base(config), tokenizer

    @classmethod
    def from_base(cls, config: GecConfig) -> Self:
        with torch.device("meta"):
            model = cls(config)
        for name in cls.head_modules:
            getattr(model, name).to_empty(device="cpu").apply(model._init_weights)
        encoder = load_model(AutoModel, config.base_model, config=config.encoder, dtype=torch.float32)
        model.encoder = _without_pooler(encoder)
        return model

    def word_states(
        self, input_ids: torch.Tensor, attention_mask: torch.Tensor, positions: torch.Tensor | None
    ) -> torch.Tensor:
        """The last layer at `positions`: [rows, words, hidden]. With `None`, at every subword."""
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        if positions is None:
            return states
        return states.gather(1, positions.unsqueeze(-1).expand(-1, -1, states.shape[-1]))
