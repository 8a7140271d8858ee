"""How tokens are written back as text."""

import re
from collections.abc import Sequence
from enum import Enum
from itertools import cycle, pairwise

_JOINS_LEFT = re.compile(r"[.,;:!?%…]+|[)\]}”’/-]|n['’]t|['’](?:s|m|d|re|ve|ll)", re.IGNORECASE)
_JOINS_RIGHT = re.compile(r"[(\[{“‘$£€/-]")
_STEMS = {"ca": "can", "wo": "will", "sha": "shall"}
_SHORTENED = {word: stem for stem, word in _STEMS.items()}
_NEVER_SHORTENED = {"am", "may", "be", "been", "being"}
_NOT = ("n't", "n’t")


class Spacing(Enum):
    ENGLISH = "english"
    ALWAYS = "always"
    NEVER = "never"

    def between(self, left: str, right: str) -> bool:
        """Whether a space goes between two tokens. Quotation marks must be curly, to show their side."""
        if self is Spacing.ENGLISH:
            return not (_JOINS_LEFT.fullmatch(right) or _JOINS_RIGHT.fullmatch(left))
        return self is Spacing.ALWAYS

    def join(self, words: Sequence[str]) -> str:
        return words[0] + "".join(" " * self.between(left, right) + right for left, right in pairwise(words))


def curl(words: Sequence[str], in_quotes: bool) -> list[str]:
    """New tokens with each quotation mark facing its way."""
    marks = cycle("”“" if in_quotes else "“”")
    return [next(marks) if word == '"' else word.replace("'", "’") for word in words]


def straighten(text: str, like: str) -> str:
    """Keep curly marks only where the surrounding text has them."""
    if "’" not in like and "“" not in like:
        return text.replace("’", "'").replace("“", '"').replace("”", '"')
    return text


def is_negation(word: str) -> bool:
    return word.lower() in _NOT


def is_irregular(word: str) -> bool:
    """Whether a word is not simply followed by n't."""
    return word.lower() in _STEMS.keys() | _SHORTENED.keys() | _NEVER_SHORTENED


def negate(words: Sequence[str]) -> list[str]:
    """Mend what an edit leaves of a contraction: "will n't" is "wo n't", and a lone "ca" is "can"."""
    mended = list(words)
    for index, word in enumerate(words):
        negated = index + 1 < len(words) and is_negation(words[index + 1])
        if negated and word.lower() in _NEVER_SHORTENED:
            mended[index + 1] = "not"
        elif form := (_SHORTENED if negated else _STEMS).get(word.lower()):
            mended[index] = word[0] + form[1:]
    return mended
