"""Errors in the choice and order of words."""

from collections.abc import Iterator

from gec_hub.noise.english.grammar import CLASSES, PREPOSITIONS, PRONOUNS
from gec_hub.noise.english.lexicon import common_words, look_alikes, relatives
from gec_hub.noise.english.parts import NOUNS
from gec_hub.noise.english.site import Site
from gec_hub.noise.slip import Slip

_FINITE = frozenset({"VBZ", "VBP", "VBD", "BE", "HAVE", "MODAL"})
_OBJECT_STARTS = frozenset({"ARTICLE", "POSSESSIVE", "DETERMINER", "PRONOUN", "JJ", *NOUNS})
_CONTENT = frozenset({"NN", "NNS", "JJ", "VB", "VBP", "VBZ", "VBD", "VBN", "VBG"})
_BARE_ADVERBIALS = frozenset(
    {"home", "there", "here", "abroad", "every", "last", "next", "today", "nowadays"}
)
_STRAYS = (*CLASSES["ARTICLE"], "of", "in", "to", "for", "that", "it", "is", "and", "so", "as", "be", "more")


def prepositions(site: Site) -> Iterator[Slip]:
    infinitive = site.tag == "TO" and site.after in ("VB", "BE", "HAVE", "DO")
    if site.word in PREPOSITIONS and not infinitive:
        governed = site.before == "JJ" or site.before.startswith("VB")
        yield site.replace(
            3 if site.word == "of" else 7 if governed else 5.5, "PREP", *PREPOSITIONS[site.word]
        )
        yield site.drop(5 if governed else 1.8, "PREP")
    elif site.tag == "PARTICLE":
        yield site.drop(2, "PREP")
    elif site.before.startswith("VB") and site.tag in _OBJECT_STARTS:
        yield site.insert(
            4, "PREP", "to", "to", "to", "about", "with", "with", "of", "for", "on", "in", "at", "up"
        )
    elif site.word in _BARE_ADVERBIALS and site.before not in ("PREPOSITION", "TO", "ARTICLE", "POSSESSIVE"):
        yield site.insert(3, "PREP", "in", "in", "to", "at", "on")
    elif site.word_at(-1) in ("most", "many", "some", "all", "despite", "few") and site.tag in _OBJECT_STARTS:
        yield site.insert(4, "PREP", "of")
    elif site.word_at(-1) == "because" and site.tag != "PUNCT":
        yield site.insert(2, "PREP", "of")


def pronouns(site: Site) -> Iterator[Slip]:
    if site.word in PRONOUNS:
        yield site.replace(4 if site.word in ("who", "which") else 1.5, "PRON", *PRONOUNS[site.word])
    if site.tag == "SUBJECT":
        yield site.drop((5 if site.word in ("it", "there") else 1.5) / (1 if site.index else 3), "PRON")
    elif site.tag == "PRONOUN":
        yield site.drop(1.5, "PRON")
    elif site.tag == "RELATIVE":
        yield site.drop(6 if site.after in _FINITE else 1, "PRON")
    elif site.tag in _FINITE and site.before in (*NOUNS, "RELATIVE"):
        yield site.insert(1, "PRON", "they" if site.before == "NNS" else "it")
        if site.before != "RELATIVE":
            yield site.insert(0.4, "PRON", "that", "which", "who")
    elif site.tag == "PUNCT" and site.before.startswith("VB"):
        yield site.insert(1, "PRON", "it", "it", "them")


def conjunctions(site: Site) -> Iterator[Slip]:
    if site.word == "and":
        yield site.drop(1.2, "CONJ")
        yield site.replace(0.8, "CONJ", ",", ",", ",", "or", "but")
    elif site.tag in ("CONJUNCTION", "SUBORDINATOR"):
        yield site.drop(0.8, "CONJ")
    elif site.word_at(-1) == "," and site.tags[0] == "SUBORDINATOR":
        yield site.insert(5, "CONJ", *(["but"] if "though" in site.tokens[0].lower() else ["so", "and"]))


def word_forms(site: Site) -> Iterator[Slip]:
    if site.tag not in _CONTENT and site.tag != "RB":
        return
    family = relatives(site.word)
    if site.tag == "RB":
        yield site.replace(12, "MORPH", *family.get("ADJ", [])[:1])
        return
    weight = 3 if site.tag == "JJ" else 1.2
    for part, members in family.items():
        if site.tag == "JJ" or part != "ADV":
            yield site.replace(weight / len(family), "MORPH", members[0], *members[:2])
    if site.tag == "JJ" and site.word != site.form("JJ"):
        yield site.insert(5, "ADJ:FORM", "more" if site.word == site.form("JJR") else "most")
        yield site.replace(5, "ADJ:FORM", *map(site.form, ("JJ", "JJR", "JJS")))
        yield site.replace(
            4, "ADJ:FORM", ("more " if site.word == site.form("JJR") else "most ") + site.form("JJ")
        )
    elif site.tag == "JJ":
        yield site.replace(0.4, "ADJ:FORM", site.form("JJR"))
        if site.after == "NNS" and site.word.isalpha():
            yield site.replace(1, "ADJ:FORM", site.word + "s")


def word_choice(site: Site) -> Iterator[Slip]:
    if others := look_alikes(site.word):
        yield site.replace(2.5 if site.tag in _CONTENT else 0.35, "OTHER", *others)
    if site.tag in _CONTENT:
        tag = site.tag.replace("VBP", "VB")
        yield site.rewrite(0.8, "OTHER", lambda random: random.choice(common_words(tag)))
        yield site.drop(0.25, "OTHER")
    yield site.insert(0.12, "OTHER", *_STRAYS)
    if site.tag != "PUNCT" and site.index:
        yield site.insert(0.05, "OTHER", site.token)


def order(site: Site) -> Iterator[Slip]:
    pair = (site.tag, site.after)
    if "PUNCT" in pair or site.word_at(1).startswith(("'", "n'")) or site.word.startswith(("'", "n'")):
        return
    if "RB" in pair and any(tag in _FINITE or tag.startswith("VB") for tag in pair):
        yield site.swap(3)
    elif site.tag in ("JJ", "NN") and site.after in ("NN", "NNS"):
        yield site.swap(0.7)
    elif site.tag in ("BE", "MODAL", "HAVE", "DO") and site.after == "SUBJECT":
        yield site.swap(4)
    elif (
        site.before in ("RELATIVE", "SUBORDINATOR")
        and site.tag == "SUBJECT"
        and site.after in ("BE", "MODAL")
    ):
        yield site.swap(5)
    else:
        yield site.swap(0.06)


RULES = (prepositions, pronouns, conjunctions, word_forms, word_choice, order)
