"""An English spell checker for words that are in no word list."""

from functools import cache

from gec_hub.formats.lines import StrPath
from gec_hub.spelling.checker import SpellChecker
from gec_hub.spelling.folder import MODEL_TYPE, build, read
from gec_hub.spelling.lexicon import Lexicon, built_in

__all__ = ["MODEL_TYPE", "Lexicon", "SpellChecker", "build", "english", "load"]


@cache
def english() -> SpellChecker:
    """The checker over the built-in British and American word lists."""
    return SpellChecker(Lexicon(built_in()))


def load(folder: StrPath, threshold: float | None = None) -> SpellChecker:
    """The checker that `build` wrote to a folder."""
    return SpellChecker(read(folder), threshold)
