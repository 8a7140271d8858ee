"""Translating with a sequence-to-sequence model on the Hub."""

from collections.abc import Sequence
from typing import Any

from gec_hub.checkpoints.texts import MAX_TOKENS, by_length, load_pretrained
from gec_hub.core import InputError


class Translator:
    """Decodes as the model says to, but never samples.

    A multilingual model needs its own codes for `source` and `target`. Others, such as Opus-MT, ignore them.
    """

    def __init__(self, name: str, source: str | None = None, target: str | None = None):
        self.model, self.tokenizer = load_pretrained("AutoModelForSeq2SeqLM", name, "a translation model")
        self._options: dict[str, Any] = {"do_sample": False}
        if hasattr(self.tokenizer, "src_lang"):
            self._language_id(source, name)
            self.tokenizer.src_lang = source
            self._options["forced_bos_token_id"] = self._language_id(target, name)

    def _language_id(self, code: str | None, name: str) -> int:
        """M2M100 spells the code `ja` as the token `__ja__`. The others are tokens with an underscore."""
        token = f"__{code}__" if hasattr(self.tokenizer, "get_lang_id") else code
        if not code or "_" not in str(token) or token not in self.tokenizer.get_vocab():
            raise InputError(
                f"this model needs its codes for both languages, and {code or 'none'} is not one; its card "
                "lists them, such as ja (M2M100), jpn_Jpan (NLLB) or ja_XX (mBART)",
                name,
            )
        return self.tokenizer.convert_tokens_to_ids(token)

    def _decode(self, inputs: Any) -> list[str]:
        ids, positions = (
            inputs["input_ids"],
            getattr(self.model.config, "max_position_embeddings", MAX_TOKENS),
        )
        longest = min(positions, 3 * ids.shape[1] + 10)
        outputs = self.model.generate(
            ids, attention_mask=inputs["attention_mask"], max_length=longest, **self._options
        )
        return self.tokenizer.batch_decode(outputs, skip_special_tokens=True)

    def __call__(self, texts: Sequence[str]) -> list[str]:
        return by_length(self.model, self.tokenizer, texts, self._decode)
