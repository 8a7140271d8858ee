"""The kind of a one-word mistake, by which examples are found where the index lacks the same words."""

import re
from functools import lru_cache

from gec_hub import lexicon
from gec_hub.text.align import gaps

Kind = tuple[str, ...]

_NUMBER = re.compile(
    r"\d+|two|three|four|five|six|seven|eight|nine|ten|twenty|hundred|many|several|few|both|these|those"
)
_BEFORE = {
    "NOUN": re.compile(f"{_NUMBER.pattern}|an?|the|one|some|all|each|every|other|of|my|your|his|our|their"),
    "VERB": re.compile("i|you|he|she|it|we|they|who|to|not|n't|can|will|should|must|have|has|had|is|are"),
}
_LONGEST_SLIP = 2


@lru_cache(1 << 15)
def _forms(word: str) -> frozenset[tuple[str, str, str]]:
    """Each part of speech, lemma and tag that an English word can be."""
    tables = lexicon.installed()
    return frozenset(
        (part, lemma, tag)
        for part, lemmas in tables.entry("lemmas", word).items()
        for lemma in lemmas
        for tag, spellings in tables.entry("inflections", lemma).items()
        if tag in lexicon.FORMS.get(part, ()) and word in spellings
    )


def kinds(old: str, new: str, language: str) -> set[Kind]:
    """What a change could be: of case, of an English word's form, or of the same few letters."""
    if old.lower() == new.lower():
        return {("case", "lower" if new.islower() else "upper")}
    old, new = old.lower(), new.lower()
    if language == "en" and _forms(old):
        return {
            (part, old_tag, new_tag)
            for part, lemma, old_tag in _forms(old)
            for *same, new_tag in _forms(new)
            if same == [part, lemma]
        }
    changes = gaps(old, new)
    start, end, new_start, new_end = changes[0][0], changes[-1][1], changes[0][2], changes[-1][3]
    if max(end - start, new_end - new_start) > _LONGEST_SLIP or 2 * (end - start) > len(old):
        return set()
    letters = old[start:end], new[new_start:new_end]
    is_doubling = len("".join(letters)) == 1 and "".join(letters) in (old[end : end + 1], new[new_end:][:1])
    if is_doubling:
        return {("doubling", "more" if letters[1] else "fewer")}
    return {("ending" if end == len(old) else "letters", *letters)}


def fitting(found: set[Kind], error_type: str | None) -> set[Kind]:
    """Of the kinds that a change could be, those that agree with the corrector's type."""
    return {kind for kind in found if kind[0] in (error_type or "")} or found


def follows(kind: Kind, word: str) -> bool:
    """Whether the word before a change shows it to be this kind, as "two" does for "book" to "books"."""
    return kind[0] in _BEFORE and bool(_BEFORE[kind[0]].fullmatch(word))


def is_number(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word))
