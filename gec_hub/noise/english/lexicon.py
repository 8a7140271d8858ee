"""The installed word tables as the rules of English noise use them, on lower-case words."""

from functools import cache, lru_cache
from itertools import islice

from gec_hub.lexicon import FORMS, Morphology, installed
from gec_hub.noise.english.grammar import CLASS_OF, WORD_CLASSES

_MORPHOLOGY = Morphology(installed(), WORD_CLASSES)
count, lemmas, forms = _MORPHOLOGY.count, _MORPHOLOGY.lemmas, _MORPHOLOGY.forms
relatives, look_alikes = _MORPHOLOGY.relatives, _MORPHOLOGY.look_alikes
neighbours, halves = _MORPHOLOGY.neighbours, _MORPHOLOGY.halves


def vocabulary() -> list[str]:
    """The commonest words, commonest first."""
    return list(islice(installed().counts("words"), 10_000))


@cache
def common_words(tag: str) -> list[str]:
    """Frequent open-class words in the given form."""
    words = (word for word in vocabulary()[:2000] if word not in CLASS_OF and len(word) > 2)
    part = next(part for part, tags in FORMS.items() if tag in tags)
    return [forms(word)[tag] for word in words if main_part(word) == part and tag in forms(word)]


@lru_cache(1 << 16)
def main_part(word: str) -> str | None:
    """The part of speech that the word most often has, judged by how common its other forms are."""
    parts, own = lemmas(word), forms(word)
    if "ADV" in parts and (word.endswith("ly") or len(parts) == 1):
        return "ADV"
    if "VERB" in parts and "VB" in own:
        if word != own["VB"] and word != own.get("VBZ"):
            return "VERB"
        inflected = sum(count(form) for form in {own.get(tag, "") for tag in ("VBD", "VBN", "VBG")})
        if len(parts) == 1 or inflected > 0.4 * count(own["VB"]):
            return "VERB"
    if "ADJ" in parts and count(own.get("NNS", "")) * (own.get("NNS") != word) < 0.1 * count(word):
        return "ADJ"
    return next((part for part in ("NOUN", "VERB", "ADJ", "ADV") if part in parts), None)
