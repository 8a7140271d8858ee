"""The decoder-only corrector as the training loop and its users see it."""

import logging
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Self

import torch
from pydantic import Field
from rapidfuzz.distance import Indel
from transformers import AutoTokenizer

from gec_hub.checkpoints.hub import commit_of
from gec_hub.checkpoints.loading import from_hub
from gec_hub.core import Edit, InputError, Unit
from gec_hub.metrics.outputs.unwrapping import unwrap
from gec_hub.models.batching import IGNORE, by_length, pad
from gec_hub.models.decoder_only.chat import Chat
from gec_hub.models.decoder_only.model import DecoderOnlyConfig, DecoderOnlyModel
from gec_hub.models.decoding import Output, Request
from gec_hub.models.decoding.beam import continued
from gec_hub.models.decoding.causal import CausalDecoder, Opening, can_draft
from gec_hub.models.decoding.greedy import drafted_search
from gec_hub.models.decoding.settings import Settings
from gec_hub.models.family import Options, Pair, Row
from gec_hub.models.foreign import kind_by_config
from gec_hub.models.locate import read_config
from gec_hub.models.predictor import Sentences
from gec_hub.models.prompts import Examples, make_prompt
from gec_hub.models.seq2seq.building import SAMPLE, check_text
from gec_hub.models.seq2seq.rewriter import Rewriter

logger = logging.getLogger(__name__)

_WRAPPING = 48
"""The tokens that a reply may spend on an opening phrase."""


def reply_limit(network: Any, prompt: int, draft: int, max_tokens: int | None) -> int:
    """The most tokens to write, given the lengths of the prompt and of the text."""
    limit = max_tokens or draft * 3 // 2 + _WRAPPING
    positions = getattr(network.config.get_text_config(), "max_position_embeddings", None) or prompt + limit
    if prompt + draft > positions:
        raise InputError(
            f"the prompt and a reply pass this model's {positions:,} tokens; give fewer examples"
        )
    return min(limit, positions - prompt)


class DecoderOnlyOptions(Options):
    checkpoint: str
    """A Hub id or a folder."""
    prompt: str | None = None
    """The instruction. The sentence goes where it says `{text}`, or else after it."""
    examples: list[tuple[str, str]] = []  # noqa: RUF012
    """Sentences and their corrections, which precede every sentence as earlier turns."""
    max_length: int = Field(default=256, ge=8)
    """Subwords of text, without the prompt. Longer pairs are not trained on."""


class DecoderOnly(Rewriter):
    options_class = DecoderOnlyOptions
    model_class = DecoderOnlyModel
    description = "A decoder-only language model that is given each sentence in a prompt, and rewrites it."

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        beams: int = 1,
        prompt: str | None = None,
        examples: Examples | None = None,
        max_tokens: int | None = None,
    ):
        super().__init__(model, tokenizer, beams)
        if max_tokens is not None and max_tokens < 1:
            raise InputError(f"max_tokens must be at least 1, not {max_tokens}")
        config = model.config
        config.prompt, config.examples = made = make_prompt(
            self.language,
            config.prompt if prompt is None else prompt,
            config.examples if examples is None else examples,
        )
        self.chat, self.max_tokens = Chat(tokenizer, made), max_tokens
        self.subwords.special.update(self.chat.ends(model.network))
        self._opening = Opening()
        self._in_training = False
        """If so, the weights change between calls, and what they made of the opening cannot be kept."""

    @classmethod
    def create(cls, options: Any, language: str, unit: Unit, pairs: Iterable[Pair]) -> Self:
        local = Path(options.checkpoint)
        base = str(local.resolve()) if local.is_dir() else options.checkpoint
        if kind_by_config(read_config(base)) != "decoder-only":
            raise InputError(
                f"model.checkpoint: {options.checkpoint} is not a stock decoder-only model, such as a Llama; "
                "to continue a gec_hub model, use `start_from`"
            )
        config = DecoderOnlyConfig(
            language=language,
            unit=unit,
            base_model=base,
            base_revision=commit_of(base),
            prompt=make_prompt(language, options.prompt).template,
            max_length=options.max_length,
        )
        model = DecoderOnlyModel.from_base(config, revision=config.base_revision)
        family = cls(model, from_hub(AutoTokenizer, base), examples=options.examples)
        check_text(family, list(islice(pairs, SAMPLE)))
        return family

    def encode(self, pairs: Sequence[Pair]) -> list[Row]:
        self._in_training = True
        fitting = (pair for pair in pairs if self.fits(pair.source) and self.fits(pair.target))
        turns = (
            (self.chat.prompt(self.text(p.source)), self.chat.reply(self.text(p.target))) for p in fitting
        )
        return [Row(len(prompt) + len(reply), len(reply), (prompt, reply)) for prompt, reply in turns]

    def collate(self, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
        """Padding comes after every token that counts, so it needs no mask."""
        turns = [row.features for row in rows]
        return {
            "input_ids": pad([prompt + reply for prompt, reply in turns], self.chat.end),
            "labels": pad([[IGNORE] * len(prompt) + reply for prompt, reply in turns], IGNORE),
        }

    def requests(self, sources: Sequence[str], drafts: Sequence[str]) -> list[Request]:
        return [
            Request(ids, draft, reply_limit(self.model.network, len(ids), len(draft), self.max_tokens))
            for ids, draft in zip(map(self.chat.prompt, sources), map(self.chat.reply, drafts), strict=True)
        ]

    def search(self, network: Any, requests: Sequence[Request]) -> list[Output]:
        settings = Settings(self.chat.end, None, frozenset(self.chat.ends(network)), self.chat.end, [])
        if self.beams > 1 or not can_draft(network):
            return [continued(network, request, settings, self.beams) for request in requests]
        if requests and (self._in_training or not self._opening.ids):
            self._opening = Opening.read(network, self.chat.opening)
        found: dict[int, Output] = {}
        for batch in by_length([len(request.draft) for request in requests], network.device):
            own = [requests[index] for index in batch]
            decoder = CausalDecoder(network, [request.input_ids for request in own], self._opening)
            found.update(zip(batch, drafted_search(decoder, own, settings, network.device), strict=True))
        return [found[index] for index in range(len(requests))]

    def rewrite(self, sentences: Sentences) -> list[list[Edit]]:
        found = super().rewrite(sentences)
        if self.astray:
            logger.warning(
                "%s of %s sentences are left as they were: the reply was cut off, or was not a correction.",
                f"{self.astray:,}",
                f"{len(sentences):,}",
            )
        return found

    def unwrapped(self, source: Sequence[str], output: Output) -> Output:
        """An explanation after the correction may have been cut off."""
        reply = self.subwords.decode(output.ids).strip()
        if (inner := unwrap(self.text(source), reply)) == reply:
            return output
        ids = self.chat.reply(inner)
        probabilities = [1.0] * len(ids)
        for block in Indel.editops(output.ids, ids).as_matching_blocks():
            probabilities[block.b : block.b + block.size] = output.probabilities[
                block.a : block.a + block.size
            ]
        return Output(ids, probabilities, output.finished or "\n" in reply.rpartition(inner)[2])
