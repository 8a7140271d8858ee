"""A new encoder-decoder: on a checkpoint, or from scratch."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

from pydantic import Field, NonNegativeInt, model_validator
from transformers import AutoConfig, AutoTokenizer, T5Config

from gec_hub.checkpoints.hub import commit_of
from gec_hub.checkpoints.loading import from_hub
from gec_hub.core import InputError
from gec_hub.models.family import Options, Pair
from gec_hub.models.seq2seq.copying import prepare_to_copy
from gec_hub.models.seq2seq.rewriter import Rewriter
from gec_hub.models.seq2seq.subwords import learn_bpe

_SMALL_T5 = {"d_model": 256, "d_kv": 64, "num_heads": 4, "d_ff": 1024, "num_layers": 4}
VOCABULARY_TEXTS = 1_000_000
_MAX_UNKNOWN = 0.2
SAMPLE = 500


class NetworkOptions(Options):
    checkpoint: str | None = None
    """A Hub id or a folder. Without one, a T5 and its tokenizer are made from scratch."""
    network: dict[str, Any] = {}  # noqa: RUF012
    """Changes to the checkpoint's configuration, or the sizes of the new T5."""
    merges: NonNegativeInt = 8000
    """The byte-pair merges of a new tokenizer. With 0 it reads characters."""
    max_length: int = Field(default=128, ge=8)
    """Subwords of text, without prefix or reading. Longer pairs are not trained on."""

    @model_validator(mode="after")
    def _check_merges(self) -> Self:
        if self.checkpoint and "merges" in self.model_fields_set:
            raise ValueError("a checkpoint brings its own tokenizer; leave `merges` out")
        return self


def check_settings(config: Any, changes: dict[str, Any]) -> None:
    if unknown := [key for key in changes if not hasattr(config, key)]:
        raise InputError(f"model.network: a {config.model_type} model has no setting {unknown[0]!r}")


def build(
    model_class: Any, options: NetworkOptions, texts: Iterable[str], **settings: Any
) -> tuple[Any, Any]:
    """A model and its tokenizer. `texts` are read only for a new one. `settings` go to the configuration."""
    settings["max_length"] = options.max_length
    if options.checkpoint is None:
        check_settings(T5Config(), options.network)
        tokenizer = learn_bpe(list(islice(texts, VOCABULARY_TEXTS)), options.merges, settings["language"])
        network = T5Config(
            **_SMALL_T5 | options.network | {"vocab_size": len(tokenizer), "decoder_start_token_id": 0}
        )
        model = model_class(model_class.config_class(network=network, **settings))
        prepare_to_copy(model)
        return model, tokenizer
    network = from_hub(AutoConfig, options.checkpoint)
    if not network.is_encoder_decoder:
        raise InputError(
            f"model.checkpoint: {options.checkpoint} is not a stock encoder-decoder, such as a T5 or a BART; "
            "to continue a gec_hub model, use `start_from`"
        )
    check_settings(network, options.network)
    network.update(options.network)
    local = Path(options.checkpoint)
    base = str(local.resolve()) if local.is_dir() else options.checkpoint
    config = model_class.config_class(
        network=network, base_model=base, base_revision=commit_of(base), **settings
    )
    model = model_class.from_base(config, revision=config.base_revision)
    return model, from_hub(AutoTokenizer, options.checkpoint)


def check_text(family: Rewriter, sample: Sequence[Pair]) -> None:
    """Refuse to train on text that the model cannot read."""
    ids = list(chain(*family.subwords.encode([family.text(pair.target) for pair in sample], target=True)))
    # An unknown run is one token, so count the characters that come back.
    kept = sum(char.isalnum() for char in family.subwords.decode(ids))
    if kept < (1 - _MAX_UNKNOWN) * sum(char.isalnum() for pair in sample for char in "".join(pair.target)):
        raise InputError(
            f"the tokenizer cannot write this {family.language} text; choose a checkpoint that can"
        )
    if not family.encode(sample):
        raise InputError("the training sentences are longer than model.max_length; raise it, or split them")
