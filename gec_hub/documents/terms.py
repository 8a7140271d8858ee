"""A document's own vocabulary. A word that it uses as a name or a term is no typo."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from gec_hub.core import Edit
from gec_hub.documents.sentence import Sentence

_IDENTIFIER_PART = re.compile(r"[^\W\d_]{2,}")
_KATAKANA = re.compile("[ァ-ヺー]+")
_HAN = re.compile("[\u3400-\u9fff]{3}")
_SHORTEST_UNTYPED = 4


class Terms:
    """Counts are made only when an edit needs them. A sentence that is repeated whole counts once."""

    def __init__(self, code: Sequence[str], sentences: Sequence[tuple[str, ...]]):
        self.code, self.sentences = code, sentences

    @cached_property
    def _in_code(self) -> set[str]:
        return set(_IDENTIFIER_PART.findall(" ".join(self.code)))

    @cached_property
    def _forms(self) -> Counter[str]:
        return Counter(word for words in set(self.sentences) for word in words)

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(word.lower() for words in set(self.sentences) for word in words)

    @cached_property
    def _names(self) -> Counter[str]:
        """Words with a capital that is not the sentence's."""
        return Counter(word for words in set(self.sentences) for word in words[1:] if not word.islower())

    @cached_property
    def _unspaced(self) -> str:
        return "\n".join(map("".join, set(self.sentences)))

    def defend(self, sentence: Sentence, edit: Edit) -> bool:
        """Whether an edit would respell a term. Its grammar may still be corrected."""
        if not sentence.language.spaced:
            return self._defend_characters(sentence.words, edit)
        if edit.end - edit.start != 1 or not edit.replacement:
            return False
        old, new = sentence.words[edit.start], edit.replacement
        if old.lower() == new.lower():
            is_name = old in self._in_code if old.islower() else self._names[old] > 1
            return is_name and len(old) > 1 and not self._forms[new]
        in_code = not self._in_code.isdisjoint([old, old.lower()])
        if edit.type is None:
            inflects = old.startswith(new) or new.startswith(old)
            return in_code and len(old) >= _SHORTEST_UNTYPED and not inflects
        if not edit.type.endswith(("SPELL", "ORTH")):
            return False
        return in_code or self._uses[old.lower()] >= max(2, self._uses[new.lower()])

    def _defend_characters(self, words: Sequence[str], edit: Edit) -> bool:
        """A term is a whole katakana word used twice, or three Han characters used three times."""
        before, old, after = (
            "".join(part) for part in (words[: edit.start], words[edit.start : edit.end], words[edit.end :])
        )
        new, text = (edit.replacement or "").replace(" ", ""), before + old + after
        start, end = len(before), len(before) + len(old)
        spans = [(*word.span(), 2) for word in _KATAKANA.finditer(text) if len(word[0]) > 2]
        spans += [(at, at + 3, 3) for at in range(max(0, end - 3), start + 1) if _HAN.match(text, at)]
        for first, last, least in spans:
            inside = first <= start and end <= last if old else first < start < last
            if inside:
                mended = text[first:start] + new + text[end:last]
                uses = self._unspaced.count(text[first:last])
                if uses >= least and uses >= self._unspaced.count(mended) - uses * (
                    mended in text[first:last]
                ):
                    return True
        return False
