"""A Hub model's own output: the library's `generate`, with the model's settings and none of our guards."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch

from gec_hub.checkpoints.hub import hub_options
from gec_hub.core import InputError
from gec_hub.core.options import check_options
from gec_hub.models.batching import by_length
from gec_hub.models.decoding.protocol import padded
from gec_hub.models.precision import place
from gec_hub.models.rewriting import LineRewriter
from gec_hub.models.spec import Precision

logger = logging.getLogger(__name__)

_SPARE_TOKENS = 128


class Verbatim(LineRewriter):
    """`encode` gives a line's input. Nothing is sampled, so that the output can be had again."""

    def __init__(
        self,
        network: Any,
        tokenizer: Any,
        encode: Callable[[str], list[int]],
        language: str,
        precision: Precision | None,
        device: Any = None,
        beams: int | None = None,
        max_tokens: int | None = None,
    ):
        super().__init__(language, verbatim=True)
        if any(count is not None and count < 1 for count in (beams, max_tokens)):
            raise InputError("beams and max_tokens must be at least 1")
        place(network, device, precision or "fp32")
        self.network, self.tokenizer, self.encode, self.max_tokens = network, tokenizer, encode, max_tokens
        self.settings = {"do_sample": False, "max_length": None} | ({"num_beams": beams} if beams else {})
        ends = network.generation_config.eos_token_id
        self.ends = set(ends if isinstance(ends, list) else [ends])

    def _limit(self, line: str, ids: Sequence[int]) -> int:
        limit = self.max_tokens or 2 * len(self.tokenizer.tokenize(line)) + _SPARE_TOKENS
        config = self.network.config
        if not (positions := getattr(config.get_text_config(), "max_position_embeddings", None)):
            return limit
        if len(ids) >= positions:
            raise InputError(f"this model reads {positions:,} tokens at most; split the line {line[:40]!r}…")
        return min(limit, positions - (1 if config.is_encoder_decoder else len(ids)))

    @torch.no_grad()
    def _generate(self, rows: Sequence[list[int]], limit: int) -> list[list[int]]:
        inputs, start = padded(rows, self.tokenizer.pad_token_id or 0, self.network.device), 1
        if not self.network.config.is_encoder_decoder:
            # A reply follows its prompt, so the padding goes before it.
            backwards = padded(
                [row[::-1] for row in rows], self.tokenizer.pad_token_id or 0, self.network.device
            )
            inputs, start = {name: own.flip(1) for name, own in backwards.items()}, max(map(len, rows))
        return self.network.generate(**inputs, **self.settings, max_new_tokens=limit)[:, start:].tolist()

    def rewrite_lines(self, lines: Sequence[str]) -> list[str]:
        rows = list(map(self.encode, lines))
        limits = list(map(self._limit, lines, rows))
        found: dict[int, list[int]] = {}
        for batch in by_length(list(map(len, rows)), self.network.device):
            outputs = self._generate([rows[at] for at in batch], max(limits[at] for at in batch))
            found |= {at: ids[: limits[at]] for at, ids in zip(batch, outputs, strict=True)}
        if cut := sum(self.ends.isdisjoint(ids) for ids in found.values()):
            logger.warning(
                "%d of %d outputs were cut off, and are kept so; raise max_tokens.", cut, len(lines)
            )
        return [
            self.tokenizer.decode(found[at], skip_special_tokens=True).strip() for at in range(len(lines))
        ]


def verbatim_corrector(
    network: Any,
    tokenizer: Any,
    encode: Callable[[str], list[int]],
    language: str,
    precision: Precision | None,
    options: Mapping[str, Any],
) -> Verbatim:
    """`options` are the rest of those of `gec_hub.load`."""
    own = {name: value for name, value in options.items() if name not in hub_options(options)}
    check_options(Verbatim, own, "verbatim output")
    return Verbatim(network, tokenizer, encode, language, precision, **own)
