"""A word's other forms and its relatives. Everything here takes and gives lower-case words."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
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


class WordClasses(NamedTuple):
    """The small tables of grammar words."""

    class_of: Mapping[str, str]
    agreement: Mapping[str, Sequence[str]]
    """For a verb form, those of the other number."""
    look_alikes: Sequence[Sequence[str]]
    verb_sets: Sequence[Sequence[str]]


class Morphology:
    def __init__(self, tables: Tables, classes: WordClasses):
        self.tables, self.classes, self.class_of = tables, classes, classes.class_of
        remembered = lru_cache(_WORDS)
        self.lemmas, self.forms = remembered(self._lemmas), remembered(self._forms)
        self.relatives, self.look_alikes = remembered(self._relatives), remembered(self._look_alikes)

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

    def halves(self, word: str) -> tuple[str, str] | None:
        """The likeliest two common words that this one is made of."""
        splits = [(word[:cut], word[cut:]) for cut in range(1, len(word) - 1)] if 3 < len(word) < 20 else []
        whole = [pair for pair in splits if all(map(self._is_common, pair))]
        return max(whole, key=lambda pair: min(map(self.count, pair)), default=None)

    def _is_common(self, word: str) -> bool:
        return word in self.class_of or (
            len(word) > 2 and self.count(word) > 10 * _COMMON and bool(self.lemmas(word))
        )
