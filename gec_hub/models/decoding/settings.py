"""The parts of a model's generation settings that a corrector obeys."""

from typing import Any, NamedTuple

from transformers import GenerationConfig

_KEPT = (
    "bos_token_id",
    "decoder_start_token_id",
    "eos_token_id",
    "forced_bos_token_id",
    "pad_token_id",
    "suppress_tokens",
)


class Settings(NamedTuple):
    start: int
    first: int | None
    """A token that the output must begin with."""
    ends: frozenset[int]
    pad: int
    banned: list[int]


def _banned(config: Any) -> list[int]:
    single = [word[0] for word in config.bad_words_ids or () if len(word) == 1]
    return [*(config.suppress_tokens or ()), *(token for token in single if token != config.eos_token_id)]


def read_settings(network: Any) -> Settings:
    config = network.generation_config
    ends = config.eos_token_id if isinstance(config.eos_token_id, list) else [config.eos_token_id]
    start = config.bos_token_id if config.decoder_start_token_id is None else config.decoder_start_token_id
    return Settings(
        start, config.forced_bos_token_id, frozenset(ends), config.pad_token_id or 0, _banned(config)
    )


def keep_plain_settings(network: Any) -> None:
    """Drop sampling, minimum lengths and bans on repetition, which make a corrector alter right text."""
    config = network.generation_config
    kept = {name: getattr(config, name) for name in _KEPT} | {"suppress_tokens": _banned(config) or None}
    network.generation_config = GenerationConfig(**kept)
