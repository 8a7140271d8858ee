"""Truecasing, as Moses does it: a sentence's first word takes the case that it usually has elsewhere."""

from collections import Counter
from collections.abc import Iterable, Sequence


def _opening(words: Sequence[str]) -> int | None:
    """The first word, past any quotation mark or bracket."""
    return next((index for index, word in enumerate(words) if word[0].isalnum()), None)


class Truecaser:
    """`words` is all there is to save: every word of the text, the commonest first."""

    def __init__(self, words: Sequence[str]):
        self.words = words
        self._usual = {word.lower(): word for word in reversed(words)}

    @classmethod
    def fit(cls, sentences: Iterable[Sequence[str]]) -> "Truecaser":
        """Words are counted only where their case is not forced."""
        counts: Counter[str] = Counter()
        for words in sentences:
            free = (_opening(words) or 0) + 1
            counts.update(dict.fromkeys(words[:free], 0))
            counts.update(words[free:])
        return cls([word for word, _ in counts.most_common()])

    def apply(self, words: Sequence[str]) -> list[str]:
        cased, first = list(words), _opening(words)
        if first is not None:
            cased[first] = self._usual.get(words[first].lower(), words[first])
        return cased

    @staticmethod
    def restore(source: Sequence[str], words: Sequence[str]) -> list[str]:
        """A correction of the truecased source, opening the way that the source did."""
        cased, old, new = list(words), _opening(source), _opening(words)
        if old is not None and new is not None:
            if words[new].lower() == source[old].lower():
                cased[new] = source[old]
            elif source[old][0].isupper():
                cased[new] = words[new][0].upper() + words[new][1:]
        return cased
