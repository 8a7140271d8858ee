"""The tagger's network: an encoder, and a head that scores each token's tags and each gap's."""

from dataclasses import dataclass
from typing import Any, Self, Unpack

import torch
from torch import nn
from transformers.utils import ModelOutput

from gec_hub.checkpoints.hub import HubOptions
from gec_hub.core import InputError
from gec_hub.models.batching import IGNORE
from gec_hub.models.encoder import EncoderConfig, EncoderModel
from gec_hub.models.pretrained import register
from gec_hub.models.tagger.inputs import ABSENT, PLACES
from gec_hub.models.tagger.masked_lm import WordPredictor, pretrained_predictor
from gec_hub.models.tagger.spec import TaggerSpec
from gec_hub.models.tagger.tags import BASIC, FIRST_INSERTION, KEEP

# Embeddings start small and grow slowly beside a layer with thousands of inputs.
_LETTER_SCALE = 5.0


class TaggerConfig(EncoderConfig, TaggerSpec):
    model_type = "gec-tagger"

    replacement_ids: list[list[int]] | None = None
    """Each replacement's first subword: inside a sentence, and at its start."""
    head_size: int = 512
    masked_lm: bool = False


@dataclass
class TaggerOutput(ModelOutput):
    loss: torch.Tensor | None = None
    token_logits: torch.Tensor | None = None
    gap_logits: torch.Tensor | None = None


def _zipf(count: int, first: float, slope: float, like: torch.Tensor) -> torch.Tensor:
    return first - slope * torch.arange(1, count + 1, dtype=like.dtype, device=like.device).log()


class TagHead(nn.Module):
    """Fixed offsets start each edit as rare, and each word as rare as its rank, which saves steps."""

    def __init__(self, config: TaggerConfig):
        super().__init__()
        self.first_word = len(BASIC) + len(config.transformations)
        self.offsets = config.offsets
        self.words, self.relations = (
            len(config.replacements),
            [config.offsets[way] for way in config.relations],
        )
        own = config.own_weights or self.words
        tags = self.first_word + own
        self.hidden = nn.Linear(3 * config.encoder.hidden_size, config.head_size)
        self.token = nn.Linear(config.head_size, tags)
        self.gap = nn.Linear(config.head_size, FIRST_INSERTION + len(config.insertions))
        self.trust = nn.Embedding(1, tags) if config.masked_lm else None
        self.relation = nn.Linear(config.head_size, len(self.relations)) if self.relations else None
        self.letters = (
            nn.Embedding(PLACES**2 + 2 * own + 2, config.head_size) if config.running_text else None
        )
        self.register_buffer(
            "counts", torch.zeros(config.ngrams, dtype=torch.int32) if config.ngrams else None
        )

    def forward(
        self,
        states: torch.Tensor,
        gains: torch.Tensor | None,
        relations: torch.Tensor | None,
        letters: torch.Tensor | None,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        hidden = self.hidden(states)
        if self.letters is not None:
            hidden = hidden + _LETTER_SCALE * self.letters(letters).sum(-2)
        hidden = nn.functional.gelu(hidden)
        unweighted = (0, self.first_word + self.words - self.token.out_features)
        token, gap = nn.functional.pad(self.token(hidden).float(), unweighted), self.gap(hidden).float()
        start, trusting, words = self.offsets, 0.0, self.words
        if self.trust is not None and gains is not None:
            token = token + (start["trust"] + nn.functional.pad(self.trust.weight[0], unweighted)) * gains
            trusting = start["trusting"]
        if self.relation is not None and relations is not None:
            by_way = self.relation(hidden).float() + token.new_tensor(self.relations)
            token = token + nn.functional.pad(by_way.gather(-1, relations.long()), (self.first_word, 0))
        offsets = [
            token.new_zeros(1),
            token.new_full((len(BASIC) - 1,), start["transformation"]),
            token.new_full((self.first_word - len(BASIC),), start["transformation"] + trusting),
            _zipf(words, start["replacement"] + trusting, start["replacement_slope"], token),
        ]
        insertions = _zipf(gap.shape[-1], start["insertion"], start["insertion_slope"], gap)
        return token + torch.cat(offsets), gap + torch.cat([gap.new_zeros(1), insertions[1:]])


class TaggerModel(EncoderModel):
    config_class = TaggerConfig

    def __init__(self, config: TaggerConfig):
        super().__init__(config)
        self.predictor = WordPredictor(config.encoder) if config.masked_lm else None
        self.head = TagHead(config)
        self.post_init()

    @classmethod
    def from_base(cls, config: Any, **hub: Unpack[HubOptions]) -> Self:
        predictor = (
            pretrained_predictor(config.base_model, config.encoder, **hub) if config.masked_lm else None
        )
        if config.masked_lm and config.adapter and predictor is None:
            raise InputError(f"{config.base_model} lacks the masked-LM head that this adapter was trained on")
        config.masked_lm = predictor is not None
        model = super().from_base(config, **hub)
        model.predictor = predictor
        return model

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        positions: torch.Tensor,
        last_positions: torch.Tensor,
        candidates: torch.Tensor,
        opens: torch.Tensor,
        relations: torch.Tensor | None = None,
        letters: torch.Tensor | None = None,
        token_labels: torch.Tensor | None = None,
        gap_labels: torch.Tensor | None = None,
    ) -> TaggerOutput:
        """A site is read from its first and last subwords, and from the subword before it.

        In running text the "last" is the subword after the one that holds the site.
        """
        around = torch.cat([(positions - 1).clamp(min=0), positions, last_positions], dim=1)
        before, first, last = self.word_states(input_ids, attention_mask, around).chunk(3, dim=1)
        gains = self._gains(first, candidates, opens) if self.predictor is not None else None
        token, gap = self.head(torch.cat([before, first, last], dim=-1), gains, relations, letters)
        absent = nn.functional.pad(candidates == ABSENT, (0, token.shape[-1] - candidates.shape[-1]))
        token = token.masked_fill(absent, -1e4)
        if token_labels is None or gap_labels is None:
            return TaggerOutput(token_logits=token, gap_logits=gap)
        return TaggerOutput(_loss(token, gap, token_labels, gap_labels), token, gap)

    def _gains(self, states: torch.Tensor, candidates: torch.Tensor, opens: torch.Tensor) -> torch.Tensor:
        """How much likelier the masked LM finds what each tag writes than the token that stands there."""
        assert self.predictor is not None
        query, embed, prior = (
            self.predictor(states),
            self.encoder.get_input_embeddings(),
            self.predictor.prior,
        )
        own = candidates.clamp(min=0)
        if self.training:  # A large batch repeats most candidates. An exported graph cannot look for that.
            pieces, places = own.unique(return_inverse=True)
            logits = (query @ embed(pieces).T + prior(pieces).T).gather(-1, places)
        else:
            logits = (embed(own) @ query.unsqueeze(-1) + prior(own)).squeeze(-1)
        inside, opening = torch.tensor(self.config.replacement_ids, dtype=own.dtype, device=own.device)
        words = query @ embed(inside).T + prior(inside).T
        first = query[:, 0] @ embed(opening).T + prior(opening).T
        first = torch.where(opens.unsqueeze(1), first, words[:, 0])
        logits = torch.cat([logits, torch.cat([first.unsqueeze(1), words[:, 1:]], dim=1)], dim=-1).float()
        gains = logits - logits[..., KEEP, None]
        # A token cannot replace itself.
        same = nn.functional.pad(inside == own[..., KEEP, None], (own.shape[-1], 0))
        return gains.masked_fill(same, -20)


def _loss(
    token: torch.Tensor, gap: torch.Tensor, token_labels: torch.Tensor, gap_labels: torch.Tensor
) -> torch.Tensor:
    """The mean over sites of -log P(any right token tag) - log P(the right gap tag)."""
    right = (
        token.log_softmax(-1).gather(-1, token_labels.clamp(min=0)).masked_fill(token_labels == IGNORE, -1e4)
    )
    sites = gap_labels != IGNORE
    gaps = nn.functional.cross_entropy(gap[sites], gap_labels[sites])
    return gaps - right.logsumexp(-1)[sites].mean()


register(TaggerModel)
