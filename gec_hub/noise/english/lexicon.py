"""A word's other forms and its relatives, from LemmInflect's lexicon and SymSpell's word counts.

Everything here takes and gives lower-case words.
"""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice

import lemminflect

from gec_hub.noise.english.grammar import CLASS_OF, LOOK_ALIKES, VERB_SETS, listed

FORMS = {"NOUN": ("NN", "NNS"), "VERB": ("VB", "VBZ", "VBD", "VBN", "VBG"), "ADJ": ("JJ", "JJR", "JJS")}
_ENDINGS = {"NOUN": ("s", "es", "ies"), "VERB": ("s", "es", "ed", "d", "ied", "ing"), "ADJ": ("er", "est")}
_SUFFIXES = listed(
    """
     e y ly ally ily ably ibly ness iness ity ility ability ment ion tion ation ication sion ance ence
    ancy ency ant ent al ial ual ical ic ics ive ative ous ious ful iful able ible le ed ing er or ist ism
    ize ise ify en ate acy th ship hood ure t ce cy ary ry ish ese an ian
    """
)
_COMMON = 400_000
_WORDS = 1 << 16


@cache
def counts() -> dict[str, int]:
    """Words by falling frequency."""
    text = files("symspellpy").joinpath("frequency_dictionary_en_82_765.txt").read_text("utf-8-sig")
    fields = text.split()
    return dict(zip(fields[::2], map(int, fields[1::2]), strict=True))


def count(word: str) -> int:
    return counts().get(word, 0)


def by_frequency(words: Iterable[str]) -> list[str]:
    return sorted(set(words), key=lambda word: (-count(word), word))


def vocabulary() -> list[str]:
    return list(islice(counts(), 10_000))


@lru_cache(_WORDS)
def lemmas(word: str) -> Mapping[str, tuple[str, ...]]:
    """By part of speech: NOUN, VERB, ADJ, ADV or AUX."""
    return lemminflect.getAllLemmas(word) if word.isascii() and word.isalpha() else {}


def _guessed_lemmas(word: str, part: str) -> list[str]:
    """What a regular ending was wrongly added to: "childs", "goed", "stoped", "writting"."""
    stems = [word.removesuffix(ending) for ending in _ENDINGS[part] if word.endswith(ending)]
    guesses = (guess for stem in stems for guess in (stem, stem + "e", stem + "y", stem[:-1] + "e"))
    return [guess for guess in guesses if len(guess) > 1 and part in lemmas(guess)]


@lru_cache(_WORDS)
def forms(word: str) -> Mapping[str, str]:
    """The word's paradigms, by Penn Treebank tag. Grammar words other than be, have and do have none."""
    if CLASS_OF.get(word) not in (None, "BE", "HAVE", "DO"):
        return {}
    found = {}
    for part, tags in FORMS.items():
        options = lemmas(word).get(part, ()) if lemmas(word) else _guessed_lemmas(word, part)
        if not options or (word in CLASS_OF and part != "VERB"):
            continue
        lemma = by_frequency(options)[0]
        table = lemminflect.getAllInflections(lemma, part)
        table.setdefault("VBN", table.get("VBD", ()))
        found[tags[0]] = lemma
        for tag in tags[1:]:
            if spellings := table.get(tag):
                marked = [form for form in spellings if form != lemma] or spellings
                found[tag] = word if word in marked else marked[0]
    return found


@lru_cache(_WORDS)
def relatives(word: str) -> Mapping[str, list[str]]:
    """Common words of the same family, by part of speech: success, successful, successfully."""
    if word in CLASS_OF or not word.isalpha():
        return {}
    bases = {word, forms(word).get("NN", word)}
    stems = {
        base.removesuffix(suffix) for base in bases for suffix in ("", *_SUFFIXES) if base.endswith(suffix)
    }
    family = {stem + suffix for stem in stems if len(stem) > 3 for suffix in ("", *_SUFFIXES)}
    family |= {word + "ly", word[:-1] + "ily", word.removesuffix("ly"), word.removesuffix("ily") + "y"}
    found: dict[str, list[str]] = {}
    for other in by_frequency(other for other in family if count(other) > _COMMON):
        if other != word and other not in CLASS_OF and other not in forms(word).values():
            for part, its_lemmas in lemmas(other).items():
                if other in its_lemmas:
                    found.setdefault(part, []).append(other)
    return found


@lru_cache(_WORDS)
def look_alikes(word: str) -> list[str]:
    """The words that this one is mistaken for. A verb's are in its own form."""
    others = [other for group in LOOK_ALIKES if word in group for other in group]
    own = forms(word)
    tag = next((tag for tag in FORMS["VERB"] if own.get(tag) == word), None)
    if tag:
        others += [forms(other)[tag] for group in VERB_SETS if own["VB"] in group for other in group]
    return [other for other in dict.fromkeys(others) if other != word]


def halves(word: str) -> tuple[str, str] | None:
    """The likeliest two common words that this one is made of."""
    splits = [(word[:cut], word[cut:]) for cut in range(1, len(word) - 1)] if 3 < len(word) < 20 else []
    whole = [pair for pair in splits if all(half in CLASS_OF or _is_common(half) for half in pair)]
    return max(whole, key=lambda pair: min(map(count, pair)), default=None)


def _is_common(word: str) -> bool:
    return len(word) > 2 and count(word) > 10 * _COMMON and bool(lemmas(word))


@cache
def common_words(tag: str) -> list[str]:
    """Frequent open-class words in the given form."""
    words = (word for word in islice(counts(), 2000) if word not in CLASS_OF and len(word) > 2)
    part = next(part for part, tags in FORMS.items() if tag in tags)
    return [forms(word)[tag] for word in words if main_part(word) == part and tag in forms(word)]


@lru_cache(_WORDS)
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
