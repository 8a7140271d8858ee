"""Text to subword ids, on the `tokenizers` library alone."""

from pathlib import Path
from typing import Any, Self

from tokenizers import Tokenizer

from gec_hub.core import InputError

TOKENIZER_FILE = "tokenizer.json"


class Splitter:
    """A tokenizer in which a user's text stays text, whatever special token it spells."""

    def __init__(self, backend: Tokenizer):
        backend.no_padding()
        backend.no_truncation()
        backend.encode_special_tokens = True
        self.backend = backend
        self.pad_id = self._first_id("<pad>", "[PAD]")
        self.unk_id = self._first_id(getattr(backend.model, "unk_token", None) or "<unk>", "[UNK]")

    @classmethod
    def from_file(cls, path: Path) -> Self:
        try:
            return cls(Tokenizer.from_file(str(path)))
        except Exception as error:  # tokenizers raises nothing narrower.
            raise InputError(f"this is not a tokenizer ({error}); restore the file", path) from error

    @staticmethod
    def of(tokenizer: Any) -> "Splitter":
        """For a tokenizer of transformers, which is left as it is."""
        backend = getattr(tokenizer, "backend_tokenizer", None)
        return Splitter(Tokenizer.from_str(backend.to_str())) if backend else _PythonSplitter(tokenizer)

    def _first_id(self, *tokens: str) -> int:
        return next((id for id in map(self.backend.token_to_id, tokens) if id is not None), 0)

    def encode(self, text: str, special: bool = False) -> list[int]:
        """With `special`, between the tokens that open and close an input."""
        ids: list[int] = self.backend.encode(text, add_special_tokens=special).ids
        return ids

    def frame(self) -> tuple[list[int], list[int]]:
        """The ids that open an input, and those that close it."""
        inner, outer = self.encode("a"), self.encode("a", special=True)
        at = next(i for i in range(len(outer)) if outer[i : i + len(inner)] == inner)
        return outer[:at], outer[at + len(inner) :]


class _PythonSplitter(Splitter):
    """Some tokenizers, such as those of the Japanese BERTs, exist only in transformers."""

    def __init__(self, tokenizer: Any):
        self.backend, self.tokenizer = None, tokenizer  # type: ignore[assignment]
        self.pad_id, self.unk_id = tokenizer.pad_token_id or 0, tokenizer.unk_token_id or 0

    def encode(self, text: str, special: bool = False) -> list[int]:
        ids: list[int] = self.tokenizer.encode(text, add_special_tokens=special, split_special_tokens=True)
        return ids
