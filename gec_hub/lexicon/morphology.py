"""A word's other forms and its relatives. Everything here takes and gives lower-case words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from gec_hub.lexicon.tables import Tables

FORMS = {"NOUN": ("NN", "NNS"), "VERB": ("VB", "VBZ", "VBD", "VBN", "VBG"), "ADJ": ("JJ", "JJR", "JJS")}
_ENDINGS = {"NOUN": ("s", "es", "ies"), "VERB": ("s", "es", "ed", "d", "ied", "ing"), "ADJ": ("er", "est")}
_SUFFIX_LIST = """
    e y ly ally ily ably ibly ness iness ity ility ability ment ion tion ation ication sion ance ence
    ancy ency ant ent al ial ual ical ic ics ive ative ous ious ful iful able ible le ed ing er or ist ism
    ize ise ify en ate acy th ship hood ure t ce cy ary ry ish ese an ian
    """
_SUFFIXES = ("", *_SUFFIX_LIST.split())
_COMMON = 400_000
_WORDS = 1 << 16
_HALF_WORDS = ("i", "ca", "wo")


class WordClasses(NamedTuple):
    """The small tables of grammar words."""

    class_of: Mapping[str, str]
    agreement: Mapping[str, Sequence[str]]
    """For a verb form, those of the other number."""
    look_alikes: Sequence[Sequence[str]]
    verb_sets: Sequence[Sequence[str]]
    contractions: Mapping[str, str] = {}
    """For a word, the contraction that sounds the same, as two tokens."""
    variants: Sequence[Sequence[str]] = ()
    """Patterns of British spelling, each with its American form."""


def match_case(word: str, model: str) -> str:
    """`word`, capitalised or in capitals if `model` is. "I" says nothing about its replacement."""
    if len(model) > 1 and model.isupper():
        return word.upper()
    capital = (model[:1].isupper() and model != "I") or word == "i"
    return word[:1].upper() + word[1:] if capital else word


class Morphology:
    def __init__(self, tables: Tables, classes: WordClasses):
        self.tables, self.classes, self.class_of = tables, classes, classes.class_of
        remembered = lru_cache(_WORDS)
        self.lemmas, self.forms = remembered(self._lemmas), remembered(self._forms)
        self.relatives, self.look_alikes = remembered(self._relatives), remembered(self._look_alikes)
        self.neighbours, self.halves = remembered(self._neighbours), remembered(self._halves)
        self._american = remembered(self._respell)
        self._variants = [(re.compile(pattern), american) for pattern, american in classes.variants]

    def count(self, word: str) -> int:
        return self.tables.counts("words").get(word, 0)

    def by_frequency(self, words: Iterable[str]) -> list[str]:
        return sorted(set(words), key=lambda word: (-self.count(word), word))

    def _lemmas(self, word: str) -> Mapping[str, tuple[str, ...]]:
        """By part of speech: NOUN, VERB, ADJ, ADV or AUX."""
        return self.tables.entry("lemmas", word) if word.isascii() and word.isalpha() else {}

    def _guessed_lemmas(self, word: str, part: str) -> list[str]:
        """What a regular ending was wrongly added to: "childs", "goed", "stoped", "writting"."""
        stems = [word.removesuffix(ending) for ending in _ENDINGS[part] if word.endswith(ending)]
        guesses = (guess for stem in stems for guess in (stem, stem + "e", stem + "y", stem[:-1] + "e"))
        return [guess for guess in guesses if len(guess) > 1 and part in self.lemmas(guess)]

    def _forms(self, word: str) -> Mapping[str, str]:
        """The word's paradigms, by Penn Treebank tag. Grammar words other than be, have and do have none."""
        if self.class_of.get(word) not in (None, "BE", "HAVE", "DO"):
            return {}
        found, lemmas = {}, self.lemmas(word)
        for part, tags in FORMS.items():
            options = lemmas.get(part, ()) if lemmas else self._guessed_lemmas(word, part)
            if not options or (word in self.class_of and part != "VERB"):
                continue
            found[tags[0]] = lemma = self.by_frequency(options)[0]
            table = self.tables.entry("inflections", lemma)
            table.setdefault("VBN", table.get("VBD", ()))
            for tag in tags[1:]:
                if spellings := table.get(tag):
                    marked = [form for form in spellings if form != lemma] or spellings
                    found[tag] = word if word in marked else marked[0]
        return found

    def _relatives(self, word: str) -> Mapping[str, list[str]]:
        """Common words of the same family, by part of speech: success, successful, successfully."""
        if word in self.class_of or not word.isalpha():
            return {}
        forms, counts = self.forms(word), self.tables.counts("words")
        bases = {word, forms.get("NN", word)}
        stems = {base.removesuffix(suffix) for base in bases for suffix in _SUFFIXES if base.endswith(suffix)}
        family = {stem + suffix for stem in stems if len(stem) > 3 for suffix in _SUFFIXES}
        family |= {word + "ly", word[:-1] + "ily", word.removesuffix("ly"), word.removesuffix("ily") + "y"}
        found: dict[str, list[str]] = {}
        for other in self.by_frequency(other for other in counts.keys() & family if counts[other] > _COMMON):
            if other != word and other not in self.class_of and other not in forms.values():
                for part, its_lemmas in self.lemmas(other).items():
                    if other in its_lemmas:
                        found.setdefault(part, []).append(other)
        return found

    def _look_alikes(self, word: str) -> list[str]:
        """The words that this one is mistaken for. A verb's are in its own form."""
        others = [other for group in self.classes.look_alikes if word in group for other in group]
        own = self.forms(word)
        if tag := next((tag for tag in FORMS["VERB"] if own.get(tag) == word), None):
            verbs = (verb for group in self.classes.verb_sets if own["VB"] in group for verb in group)
            others += [self.forms(verb)[tag] for verb in verbs]
        return [other for other in dict.fromkeys(others) if other != word]

    def is_variant(self, first: str, second: str) -> bool:
        """Whether two words are the British and the American spelling of one."""
        same = first != second and self._american(first) == self._american(second)
        return same and all(
            self.count(word) or word in self.tables.counts("american") for word in (first, second)
        )

    def _respell(self, word: str) -> str:
        for pattern, american in self._variants:
            word = pattern.sub(american, word)
        return word

    def _neighbours(self, word: str) -> list[str]:
        """Everyday words that one slip of the finger makes of this one, commonest first: form, for, from."""
        cuts = [(word[:cut], word[cut:]) for cut in range(len(word) + 1)]
        made = {head + tail[1:] for head, tail in cuts} | {
            head + tail[1::-1] + tail[2:] for head, tail in cuts
        }
        made |= {
            head + key + rest for head, tail in cuts for rest in (tail, tail[1:]) for key in ascii_lowercase
        }
        listed = (self.tables.counts("words").keys() & made) - {word, *self.forms(word).values()}
        return self.by_frequency(
            other for other in listed if self._is_everyday(other) and not self.is_variant(word, other)
        )

    def _is_everyday(self, word: str) -> bool:
        if word in self.class_of:
            return word.isalpha() and word not in _HALF_WORDS
        return len(word) > 2 and self.count(word) > _COMMON and bool(self.lemmas(word))

    def bare(self, word: str, clitic: str) -> str | None:
        """The word without an apostrophe that sounds like this contraction or genitive."""
        listed = (bare for bare, both in self.classes.contractions.items() if both == f"{word} {clitic}")
        bare = next(listed, word + clitic[1:])
        return bare if self.count(bare) else None

    def _halves(self, word: str) -> tuple[str, str] | None:
        """The likeliest two common words that this one is made of."""
        splits = [(word[:cut], word[cut:]) for cut in range(1, len(word) - 1)] if 3 < len(word) < 20 else []
        whole = [pair for pair in splits if all(map(self._is_common, pair))]
        return max(whole, key=lambda pair: min(map(self.count, pair)), default=None)

    def _is_common(self, word: str) -> bool:
        return word in self.class_of or (
            len(word) > 2 and self.count(word) > 10 * _COMMON and bool(self.lemmas(word))
        )
