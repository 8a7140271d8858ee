"""A noisy channel spell checker: rapidfuzz finds near words, and slips, frequency and context rank them."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from gec_hub.core import Edit, InputError, Unit
from gec_hub.spelling import forms, slips
from gec_hub.spelling.lexicon import Lexicon

THRESHOLD = 0.6
_LONGEST, _SHORTLIST = 30, 12
_FREQUENCY_WEIGHT, _CONTEXT_WEIGHT = 0.8, 0.9
_SPLIT = 5.0
_UNLISTED, _UNLISTED_LETTER = -15.0, -0.65
"""The log probability that a word is right although it is in no list: a base, and more for each letter."""
_DERIVED, _COMPOUND, _OPENER = 5.0, 6.0, 5.0
"""What is added to that for a word that looks derived or compound, or has a capital."""


class SpellChecker:
    """A Corrector that replaces an unlisted word when one suggestion has `threshold` of the probability."""

    language = "en"
    unit: Unit = "word"

    def __init__(self, lexicon: Lexicon, threshold: float | None = None):
        self.lexicon, self.threshold = lexicon, THRESHOLD if threshold is None else threshold
        if not 0 <= self.threshold <= 1:
            raise InputError(f"the threshold must be between 0 and 1, not {threshold}")
        self._ranked = lru_cache(1 << 16)(self._rank)
        self._doubts = lru_cache(1 << 16)(self._is_doubtful)

    def knows(self, word: str) -> bool:
        """Whether a word is listed, in any case and with or without its accents."""
        word = word.lower()
        bare = unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
        return word in self.lexicon or bare in self.lexicon or word in forms.UNLISTED

    def suggest(self, word: str, limit: int = 3) -> list[str]:
        """The best replacements without regard to context, as tokens, and none for a known word."""
        ranked = self._ranked(word.lower()) if self._doubts(word) else []
        return [_cased(text, word) for text, _ in ranked[:limit]]

    def correct(self, sentences: Sequence[Sequence[str]]) -> list[list[Edit]]:
        return [
            [edit for i, word in enumerate(words) if self._doubts(word) and (edit := self._edit(words, i))]
            for words in sentences
        ]

    def _is_doubtful(self, word: str) -> bool:
        """Acronyms, words with digits or marks, and other scripts are not this checker's business."""
        plain = word.isalpha() and word[1:].islower() and max(word) < "\u0180" and len(word) <= _LONGEST
        return plain and not self.knows(word) and (len(word) > 2 or word.lower() in forms.FIXED)

    def _near(self, word: str) -> Iterator[tuple[float, str]]:
        reach = 1 if len(word) < 4 else 2 if len(word) < 8 else 3
        return ((self._prior(text) - 5 * distance, text) for text, distance in self.lexicon.near(word, reach))

    def _prior(self, word: str) -> float:
        return _FREQUENCY_WEIGHT * math.log(self.lexicon.probability(word))

    def _rank(self, word: str) -> list[tuple[str, float]]:
        if word in forms.FIXED:
            return [(forms.FIXED[word], 0)]
        near = sorted(self._near(word), reverse=True)[:_SHORTLIST]
        scores = {text: self._prior(text) - slips.cost(word, text) for _, text in near}
        for cut in range(1, len(word) - 1):
            first, second = word[:cut], word[cut:]
            if {first, second} & forms.RUN_ON and (together := self.lexicon.pair_probability(first, second)):
                scores[f"{first} {second}"] = _FREQUENCY_WEIGHT * math.log(together) - _SPLIT
        return sorted(scores.items(), key=lambda item: -item[1])

    def _as_written(self, words: Sequence[str], index: int) -> float:
        word = words[index].lower()
        score = _UNLISTED + _UNLISTED_LETTER * len(word)
        if forms.is_derived(word, self.lexicon):
            score += _DERIVED
        elif forms.is_compound(word, self.lexicon):
            score += _COMPOUND
        return score + _OPENER * words[index][0].isupper()

    def _edit(self, words: Sequence[str], index: int) -> Edit | None:
        word = words[index]
        before, after = (words[i].lower() if 0 <= i < len(words) else "" for i in (index - 1, index + 1))
        if word[0].isupper() and not _opens_sentence(words, index):
            return None
        scores = {}
        for text, score in self._ranked(word.lower()):
            parts = text.lower().split()
            context = self.lexicon.affinity(before, parts[0]) + self.lexicon.affinity(parts[-1], after)
            scores[text] = score + _CONTEXT_WEIGHT * context
        if not scores:
            return None
        best = max(scores, key=scores.__getitem__)
        rivals = [*scores.values(), self._as_written(words, index)]
        confidence = 1 / sum(math.exp(score - scores[best]) for score in rivals)
        if confidence < self.threshold:
            return None
        return Edit(index, index + 1, _cased(best, word), "R:SPELL", (), confidence)


def _opens_sentence(words: Sequence[str], index: int) -> bool:
    """Whether a capital may be only the sentence's. One before another capital begins a name."""
    following = words[index + 1] if index + 1 < len(words) else ""
    return index == 0 and (following == "I" or not following[:1].isupper())


def _cased(text: str, like: str) -> str:
    return text[0].upper() + text[1:] if like[0].isupper() else text
