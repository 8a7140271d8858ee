"""Parts of speech, guessed from the lexicon and the words on either side.

A wrong guess only makes an error less like a learner's; its correction is still the clean text.
"""

from collections.abc import Sequence

from gec_hub.noise.english.grammar import CLASS_OF
from gec_hub.noise.english.lexicon import forms, lemmas, main_part

NOUNS = frozenset({"NN", "NNS", "NAME"})
BEFORE_NOUNS = frozenset({"ARTICLE", "POSSESSIVE", "DETERMINER", "NUMBER", "JJ", "GENITIVE"})
_OBJECTS = frozenset({"ARTICLE", "POSSESSIVE", "PRONOUN", "DETERMINER"})
_BEFORE_BASE = frozenset({"TO", "MODAL", "DO"})


def parts_of_speech(tokens: Sequence[str]) -> list[str]:
    """A class of `grammar.CLASSES`, a Penn Treebank tag, NAME, GENITIVE or PUNCT for each token."""
    words = [token.lower() for token in tokens]
    tags: list[str] = []
    before = earlier = "PUNCT"
    for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
        after = words[index + 1] if index + 1 < len(words) else "."
        if word == "'s":
            tag = "GENITIVE" if before in NOUNS else "BE"
        elif word in CLASS_OF:
            tag = CLASS_OF[word]
        elif not word[0].isalpha():
            tag = "NUMBER" if word[0].isdigit() else "PUNCT"
        elif token[0].isupper() and not (_starts_sentence(words, index) and lemmas(word)):
            tag = "NAME"
        else:
            # In a question the auxiliary stands before the subject.
            inverted = before == "SUBJECT" and earlier in ("MODAL", "DO", "HAVE", "BE") and words[-1] == "?"
            tag = _open_class(word, earlier if inverted else before, after)
        tags.append(tag)
        if tag != "RB":
            before, earlier = tag, before
    return tags


def _starts_sentence(words: Sequence[str], index: int) -> bool:
    return index == 0 or words[index - 1] in '.!?"'


def _open_class(word: str, before: str, after: str) -> str:
    part, parts, own = main_part(word), lemmas(word), forms(word)
    if part == "ADV":
        return "RB"
    if "VERB" in parts and "VB" in own and _is_verb(word, before, after):
        return _verb_form(word, before)
    if part is None:
        return "JJ" if "-" in word else "OTHER"
    modifies = after not in CLASS_OF and "NOUN" in lemmas(after)
    if part == "ADJ" or ("ADJ" in parts and (modifies or before == "BE")) or "NN" not in own:
        return "JJ"
    return "NN" if word == own["NN"] else "NNS"


def _is_verb(word: str, before: str, after: str) -> bool:
    own, usually = forms(word), main_part(word) == "VERB"
    if len(lemmas(word)) == 1:
        return True
    if before in BEFORE_NOUNS:
        return before == "DETERMINER" and usually and CLASS_OF.get(after) in _OBJECTS
    if word not in (own["VB"], own.get("VBZ")):
        return usually
    if before in ("SUBJECT", "MODAL"):
        return True
    if before in ("PREPOSITION", "BE", "HAVE") or before.startswith("VB") or after == "of":
        return False
    if before in _BEFORE_BASE:
        return word == own["VB"] and (usually or before == "TO")
    if CLASS_OF.get(after) in ("BE", "MODAL", "HAVE") or (before == "NN" and word == own["VB"]):
        return False
    return usually or CLASS_OF.get(after) in _OBJECTS


def _verb_form(word: str, before: str) -> str:
    own = forms(word)
    if word == own.get("VBN") and (before in ("BE", "HAVE", *BEFORE_NOUNS) or word != own.get("VBD")):
        return "VB" if word == own["VB"] and before not in ("BE", "HAVE") else "VBN"
    if word == own["VB"]:
        return "VBP" if before in ("SUBJECT", "RELATIVE", "NNS") else "VB"
    return next((tag for tag in ("VBZ", "VBG", "VBD") if own.get(tag) == word), "VBD")
