"""A Hub encoder-decoder, to which a T5 can add a second decoder."""

import copy
from typing import Any, ClassVar, Literal, Self, Unpack

import torch
from torch import nn
from transformers import AutoConfig, AutoModelForSeq2SeqLM
from transformers.activations import NewGELUActivation
from transformers.configuration_utils import SubConfigSpec
from transformers.modeling_outputs import Seq2SeqLMOutput

from gec_hub.checkpoints.hub import HubOptions
from gec_hub.checkpoints.loading import load_model
from gec_hub.core import InputError
from gec_hub.models.batching import IGNORE
from gec_hub.models.decoding import keep_plain_settings
from gec_hub.models.decoding.settings import read_settings
from gec_hub.models.pretrained import GecConfig, GecModel, register
from gec_hub.models.seq2seq.conditions import get_condition

T5_TYPES = ("t5", "mt5", "umt5", "longt5")
Which = Literal["text", "reading"]


class Seq2SeqConfig(GecConfig):
    """`network` is the stock model's configuration. `max_length` is the most subwords of text in one input.

    `tied_head` says whether the output layer is the embeddings, which a T5's configuration always claims.
    """

    model_type = "gec-seq2seq"
    default_thresholds: ClassVar[dict[str, float]] = {"threshold": 0.0}
    sub_configs_defaults: ClassVar[dict[str, Any]] = {"network": SubConfigSpec(AutoConfig, "t5")}

    network: Any = None
    tied_head: bool = True
    condition: str | None = None
    prefix: str = ""
    max_length: int = 128


def _with_children(module: Any, **children: Any) -> Any:
    """A module that shares everything else with the one given."""
    shared = [
        *module.children(),
        *module.parameters(recurse=False),
        *module.buffers(recurse=False),
        module.config,
    ]
    view = copy.deepcopy(module, {id(part): part for part in shared})
    for name, child in children.items():
        setattr(view, name, child)
    return view


def _untie(network: Any) -> None:
    """Give the output layer its own weights, which nothing will replace with the embeddings again."""
    head = network.get_output_embeddings()
    if head.weight is network.get_input_embeddings().weight:
        head.weight = nn.Parameter(head.weight.detach().clone())
    network._tied_weights_keys = {
        k: v for k, v in network._tied_weights_keys.items() if k != "lm_head.weight"
    }
    network.all_tied_weights_keys.pop("lm_head.weight", None)


def token_losses(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """The cross-entropy at each position, which is zero where the label is `IGNORE`."""
    losses = nn.functional.cross_entropy(logits.flatten(0, -2).float(), labels.flatten(), reduction="none")
    return losses.view_as(labels)


def teacher_forced(network: Any, labels: torch.Tensor, **inputs: Any) -> Any:
    settings = read_settings(network)
    shifted = labels.masked_fill(labels == IGNORE, settings.pad).roll(1, 1)
    shifted[:, 0] = settings.start
    return network(**inputs, decoder_input_ids=shifted, use_cache=False)


class Seq2SeqModel(GecModel):
    """The decoders share the embeddings. Their layers and output layers are their own."""

    config_class = Seq2SeqConfig
    base_model_prefix = "network"
    head_modules: ClassVar[tuple[str, ...]] = ()
    _supports_sdpa = True

    def __init__(self, config: Seq2SeqConfig):
        super().__init__(config)
        self.condition = get_condition(config.condition, config.prefix)
        self._adopt(AutoModelForSeq2SeqLM.from_config(config.network))
        self._add_parts()
        if config.base_model is None:
            self.forget_base()
        self.post_init()

    def forget_base(self) -> None:
        """Count every weight as new, so that no adapter is saved without them."""
        self.config.base_model = self.config.base_revision = None
        self.head_modules = tuple(name for name, _ in self.named_children())  # type: ignore[misc]

    def _adopt(self, network: Any) -> None:
        self.network = network
        keep_plain_settings(network)
        for name, module in network.named_modules():
            if isinstance(module, NewGELUActivation):
                # The same function, in one operation for eight.
                network.set_submodule(name, nn.GELU(approximate="tanh"))
        if not self.config.tied_head and network.config.model_type in T5_TYPES:
            _untie(network)
        if self.condition.writes == "decoder":
            if network.config.model_type not in T5_TYPES:
                raise InputError(f"condition {self.config.condition} needs a T5, to copy its decoder")
            self.reading_decoder = copy.deepcopy(_with_children(network.decoder, embed_tokens=None))
            self.reading_head = copy.deepcopy(network.lm_head)

    def _add_parts(self) -> None:
        """For a subclass to add its `head_modules`."""

    @classmethod
    def around(cls, config: Any, network: Any) -> Self:
        """A model on this very network, whose weights stay as they are."""
        config.network, network.config.name_or_path = network.config, ""
        config.tied_head = network.get_output_embeddings().weight is network.get_input_embeddings().weight
        with torch.device("meta"):
            model = cls(config)
        model._adopt(network)
        model._add_parts()
        return model

    @classmethod
    def from_base(cls, config: Any, **hub: Unpack[HubOptions]) -> Self:
        options = {"config": config.network, "dtype": torch.float32, **hub}
        return cls.around(config, load_model(AutoModelForSeq2SeqLM, config.base_model, **options))

    def stock(self, decoder: Which = "text") -> Any:
        """The encoder with one decoder, as a stock model that shares this one's weights."""
        if decoder == "text":
            return self.network
        if decoder != "reading" or self.condition.writes != "decoder":
            raise InputError(
                f"this model has no {decoder!r} decoder; conditions 3 and 7 train a 'reading' one"
            )
        stack = _with_children(self.reading_decoder, embed_tokens=self.network.decoder.embed_tokens)
        return _with_children(self.network, decoder=stack, lm_head=self.reading_head)

    def generate(self, *inputs: Any, decoder: Which = "text", **options: Any) -> Any:
        """The library's `generate`, with either decoder."""
        return self.stock(decoder).generate(*inputs, **options)

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        reading_labels: torch.Tensor | None = None,
        **options: Any,
    ) -> Any:
        """The loss is the text's mean, plus the reading's at the condition's weight.

        A row's reading counts in proportion to its text's length, so that splitting a batch changes nothing.
        """
        if labels is None:
            return self.network(input_ids=input_ids, attention_mask=attention_mask, **options)
        text = teacher_forced(self.network, labels, input_ids=input_ids, attention_mask=attention_mask)
        losses, counts = token_losses(text.logits, labels).sum(1), (labels != IGNORE).sum(1)
        if reading_labels is not None:
            encoded = {"encoder_outputs": (text.encoder_last_hidden_state,), "attention_mask": attention_mask}
            logits = teacher_forced(self.stock("reading"), reading_labels, **encoded).logits
            means = token_losses(logits, reading_labels).sum(1) / (reading_labels != IGNORE).sum(1)
            losses = losses + self.condition.weight * counts * means
        return Seq2SeqLMOutput(loss=losses.sum() / counts.sum(), logits=text.logits)


register(Seq2SeqModel)
