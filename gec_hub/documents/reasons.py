"""Why an edit is made, in a few plain words."""

import re

from gec_hub.core import Edit

_BY_TYPE = {
    "SPELL": "This looks like a typo.",
    "ORTH": "This is usually written another way.",
    "WO": "These words are in the wrong order.",
    "VERB:SVA": "The verb must agree with its subject.",
    "VERB:TENSE": "The verb needs another tense.",
    "VERB:FORM": "The verb needs another form.",
    "VERB:INFL": "This verb's form is irregular.",
    "NOUN:NUM": "Check whether this noun is singular or plural.",
    "NOUN:INFL": "This noun's plural is irregular.",
    "NOUN:POSS": "Check the possessive.",
    "ADJ:FORM": "The adjective needs another form.",
    "MORPH": "The word needs another form here.",
}
_NOUNS = {
    "DET": "article or determiner",
    "PREP": "preposition",
    "PRON": "pronoun",
    "CONJ": "conjunction",
    "PART": "particle",
    "PUNCT": "punctuation mark",
    "VERB": "verb",
    "NOUN": "noun",
    "ADJ": "adjective",
    "ADV": "adverb",
}
_SAME_WITHOUT = {
    "['’]": "Check the apostrophe.",
    r"[\s-]": "Check whether this is one word, two, or hyphenated.",
    r"\W": "Check the punctuation.",
}
_CONTEXT = 50


def reason(source: str, edit: Edit) -> str:
    """From what a character edit visibly does, and else from its ERRANT-style type."""
    category = re.sub("^[MRU]:", "", edit.type or "")
    if edit.replacement is None:
        return _BY_TYPE.get(category, "This looks wrong.")
    old, new = source[edit.start : edit.end].strip(), edit.replacement.strip()
    if old and new:
        return _visible(old.lower(), new.lower()) or _BY_TYPE.get(category) or _replaced(category)
    if old and _is_repeated(source, edit, old):
        return "This is written twice."
    word = "word" if any(map(str.isalnum, old + new)) else _NOUNS["PUNCT"]
    noun = _NOUNS.get(category.partition(":")[0], word if (old + new).isascii() else "character")
    if category == "NOUN:POSS" or (old + new)[:1] in "'’":
        return _SAME_WITHOUT["['’]"]
    return f"This {noun} is not needed." if old else f"{'An' if noun[0] == 'a' else 'A'} {noun} is missing."


def _replaced(category: str) -> str:
    return f"Another {_NOUNS[category]} fits here." if category in _NOUNS else "Another wording fits here."


def _visible(old: str, new: str) -> str | None:
    if old == new:
        return "Check the capital letter."
    if {old, new} == {"a", "an"}:
        return 'Write "an" before a vowel sound, and "a" before any other.'
    for marks, why in _SAME_WITHOUT.items():
        if re.sub(marks, "", old) == re.sub(marks, "", new):
            return why
    return _BY_TYPE["WO"] if sorted(old.split()) == sorted(new.split()) else None


def _is_repeated(source: str, edit: Edit, old: str) -> bool:
    before = source[max(0, edit.start - _CONTEXT) : edit.start].rstrip().lower()
    after, old = source[edit.end : edit.end + _CONTEXT].lstrip().lower(), re.escape(old.lower())
    return bool(re.search(f"(?<![a-z]){old}$", before) or re.match(f"{old}(?![a-z])", after))
