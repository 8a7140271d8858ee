"""The base of every model that puts a word-level head on a Hub encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, Unpack

import torch
from pydantic import Field
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.configuration_utils import SubConfigSpec

from gec_hub.checkpoints.hub import HubOptions, commit_of
from gec_hub.checkpoints.loading import from_hub, load_model
from gec_hub.core import Edit, InputError
from gec_hub.models.family import Family, Options
from gec_hub.models.predictor import NetworkPredictor, Parts, Sentences, Thresholds
from gec_hub.models.pretrained import GecConfig, GecModel
from gec_hub.models.spec import EncoderSpec
from gec_hub.models.splitter import Splitter
from gec_hub.models.torch_network import TorchNetwork


class EncoderOptions(Options):
    encoder: str
    """A Hub id or a folder."""
    encoder_config: dict[str, Any] = {}  # noqa: RUF012
    """Changes to its configuration. A smaller `num_hidden_layers` keeps the lower layers."""
    max_length: int = Field(default=128, ge=8)
    """Subwords in one window. Longer sentences are read in overlapping windows."""


class EncoderConfig(GecConfig, EncoderSpec):
    sub_configs_defaults: ClassVar[dict[str, Any]] = {"encoder": SubConfigSpec(AutoConfig, "bert")}

    encoder: Any = None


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
        settings |= {"base_model": base, "base_revision": commit_of(base), "max_length": length}
        config = cls.config_class(encoder=encoder, **settings)
        return cls.from_base(config, revision=config.base_revision), tokenizer

    @classmethod
    def from_base(cls, config: GecConfig, **hub: Unpack[HubOptions]) -> Self:
        with torch.device("meta"):
            model = cls(config)
        for name in cls.head_modules:
            getattr(model, name).to_empty(device="cpu").apply(model._init_weights)
        encoder = load_model(AutoModel, config.base_model, config=config.encoder, dtype=torch.float32, **hub)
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


class EncoderFamily(Family):
    """A family that only trains. Its `predictor_class` predicts, here through the torch model."""

    predictor_class: ClassVar[type[NetworkPredictor]]

    def __init__(self, model: GecModel, tokenizer: Any, **options: Any):
        super().__init__(model, tokenizer)
        parts = Parts(model.config, Splitter.of(tokenizer), TorchNetwork(model), model.assets)
        self.predictor: Any = self.predictor_class(parts, **options)

    @classmethod
    def takes_options(cls) -> type:
        return cls.predictor_class

    @property
    def system(self) -> NetworkPredictor:
        predictor: NetworkPredictor = self.predictor
        return predictor

    def predict(self, sentences: Sentences, settings: Sequence[Thresholds]) -> list[list[list[Edit]]]:
        return self.system.predict(sentences, settings)
