"""A prompt and its reply as tokens, laid out by the model's own chat template."""

from collections.abc import Sequence
from typing import Any

from gec_hub.core import InputError
from gec_hub.models.prompts import Message, Prompt

_PLACE = "\ue000"
"""Stands for the text while the template is filled in."""
_PLAIN_TEMPLATE = (
    "{{ bos_token or '' }}{% for message in messages %}{{ message.content }}"
    "{{ '\\nCorrection:\\n' if message.role == 'user' else eos_token }}{% endfor %}"
)
"""For a model that was not tuned to chat."""


class Chat:
    def __init__(self, tokenizer: Any, prompt: Prompt):
        self.tokenizer, self._special = tokenizer, tokenizer.added_tokens_decoder
        messages = prompt.messages(_PLACE)
        self._parts = self._render(messages, True).split(_PLACE)
        answered = self._render([*messages, {"role": "assistant", "content": _PLACE}], False)
        closing = self._encode(answered.rpartition(_PLACE)[2])
        self.end: int = next((token for token in closing if token in self._special), tokenizer.eos_token_id)
        """The token that ends a reply."""
        if self.end is None:
            raise InputError("this model has no token that ends a reply; choose one that was tuned to chat")
        self.opening = self._encode(self._parts[0])
        """What every prompt begins with, but perhaps for its last token."""

    def _render(self, messages: list[Message], open_turn: bool) -> str:
        text: str = self.tokenizer.apply_chat_template(
            messages,
            chat_template=None if self.tokenizer.chat_template else _PLAIN_TEMPLATE,
            add_generation_prompt=open_turn,
            tokenize=False,
            enable_thinking=False,
        )
        return text

    def _encode(self, text: str, as_text: bool = False) -> list[int]:
        return self.tokenizer.encode(
            text, add_special_tokens=False, split_special_tokens=as_text, verbose=False
        )

    def prompt(self, text: str) -> list[int]:
        """A user's text stays text, whatever special token it spells."""
        if (own := self._encode(text, as_text=True)) == self._encode(text):
            return self._encode(text.join(self._parts))
        first, *rest = map(self._encode, self._parts)
        return first + [token for part in rest for token in (*own, *part)]

    def reply(self, text: str) -> list[int]:
        return [*self._encode(text, as_text=True), self.end]

    def ends(self, network: Any) -> Sequence[int]:
        given = network.generation_config.eos_token_id
        return sorted({self.end, *(given if isinstance(given, list) else [given])} - {None})
