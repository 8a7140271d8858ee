"""Splitting, tokenising and aligning text. Each language's knowledge is in its own module."""

from gec_hub.text.align import diff
from gec_hub.text.language import Language
from gec_hub.text.registry import get_language, identify_language, language_code
from gec_hub.text.tokens import Token

__all__ = ["Language", "Token", "diff", "get_language", "identify_language", "language_code"]
