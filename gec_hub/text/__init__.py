"""Splitting, tokenising and aligning text. Each language's knowledge is in its own module."""

from gec_hub.text.align import diff
from gec_hub.text.segment import guess_language, split_sentences, tokenize
from gec_hub.text.tokens import Token

__all__ = ["Token", "diff", "guess_language", "split_sentences", "tokenize"]
