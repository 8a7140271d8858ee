"""One encoder-decoder for both directions, which language embeddings tell apart."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import torch
from torch import nn
from transformers.modeling_outputs import MaskedLMOutput, Seq2SeqLMOutput

from gec_hub.models.batching import IGNORE
from gec_hub.models.pretrained import register
from gec_hub.models.seq2seq.model import Seq2SeqConfig, Seq2SeqModel, teacher_forced, token_losses

ERR, COR = 0, 1
"""The two languages: text with errors, and correct text."""


class UnmtConfig(Seq2SeqConfig):
    """The fields are those of `UnmtOptions`, but `truecase` holds the truecaser's words."""

    model_type = "gec-unmt"

    objective: str = "denoise"
    drop: float = 0.3
    mask: float = 0.3
    shuffle: int = 5
    back_translation: float = 0.0
    spelling: bool = False
    truecase: list[str] | None = None


class UnmtModel(Seq2SeqModel):
    config_class = UnmtConfig
    head_modules: ClassVar[tuple[str, ...]] = ("language_embeddings",)

    def _add_parts(self) -> None:
        self.language_embeddings = nn.Embedding(2, self.network.get_input_embeddings().embedding_dim)
        # So a pretrained network starts out as it was.
        nn.init.zeros_(self.language_embeddings.weight)

    @property
    def learner_language(self) -> int:
        """How a learner's sentence is marked. Only back-translation teaches the way from `err` to `cor`."""
        return ERR if self.config.back_translation else COR

    @contextmanager
    def languages(self, source: Any = None, target: Any = COR) -> Iterator[None]:
        """Add each side's language, one for all rows or one for each, to its token embeddings."""

        def add(stack: Any, language: Any) -> Any:
            vectors = self.language_embeddings(torch.as_tensor(language, device=self.device)).unsqueeze(-2)
            return stack.get_input_embeddings().register_forward_hook(lambda _, __, tokens: tokens + vectors)

        source = self.learner_language if source is None else source
        with add(self.network.get_encoder(), source), add(self.network.get_decoder(), target):
            yield

    def generate(self, *inputs: Any, source: int | None = None, target: int = COR, **options: Any) -> Any:
        """The library's `generate`. By default it corrects; from `COR` to `ERR` it makes errors."""
        with self.languages(source, target):
            return super().generate(*inputs, **options)

    def forward(  # type: ignore[override]
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        source: Any = None,
        target: Any = COR,
        translated: torch.Tensor | None = None,
        **options: Any,
    ) -> Any:
        """Rows marked as `translated` add their loss at the weight of back-translation."""
        inputs = {"input_ids": input_ids, "attention_mask": attention_mask}
        with self.languages(source, target):
            if labels is None:
                return self.network(**inputs, **options)
            if self.config.objective == "masked_lm":
                return self._fill(labels, inputs)
            logits = teacher_forced(self.network, labels, **inputs).logits
        losses, counts = token_losses(logits, labels).sum(1), (labels != IGNORE).sum(1)
        if translated is not None:
            losses, counts = (
                torch.where(translated, losses * self.config.back_translation, losses),
                counts[~translated],
            )
        return Seq2SeqLMOutput(loss=losses.sum() / counts.sum(), logits=logits)

    def _fill(self, labels: torch.Tensor, inputs: dict[str, Any]) -> Any:
        hidden = labels != IGNORE
        states = self.network.encoder(**inputs).last_hidden_state[hidden]
        logits = self.network.lm_head(states * states.shape[-1] ** -0.5)
        return MaskedLMOutput(loss=token_losses(logits, labels[hidden]).mean(), logits=logits)

    @torch.no_grad()
    def start_decoder_from_encoder(self) -> None:
        """After masked-LM training. Only the decoder's attention to the source stays untrained."""
        encoder, decoder = self.network.encoder, self.network.decoder
        for ours, theirs in zip(decoder.block, encoder.block, strict=False):
            ours.layer[0].load_state_dict(theirs.layer[0].state_dict())
            ours.layer[-1].load_state_dict(theirs.layer[-1].state_dict())
        decoder.final_layer_norm.load_state_dict(encoder.final_layer_norm.state_dict())
        # The encoder has half of its position buckets for the tokens behind, and the decoder all of them.
        ours, theirs = (stack.block[0].layer[0].SelfAttention for stack in (decoder, encoder))
        sizes = ours.relative_attention_num_buckets, ours.relative_attention_max_distance
        behind = torch.arange(-sizes[1], 1)
        own, other = (ours._relative_position_bucket(behind, both, *sizes) for both in (False, True))
        for bucket, source in zip(own.tolist(), other.tolist(), strict=True):
            ours.relative_attention_bias.weight[bucket] = theirs.relative_attention_bias.weight[source]


register(UnmtModel)
