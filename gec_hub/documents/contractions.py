"""English contractions, whose halves are separate tokens but change together."""

from collections.abc import Sequence

_STEMS = {"ca": "can", "wo": "will", "sha": "shall"}
_SHORTENED = {word: stem for stem, word in _STEMS.items()}
_NEVER_SHORTENED = {"am", "may", "be", "been", "being"}
_NOT = ("n't", "n’t")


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
