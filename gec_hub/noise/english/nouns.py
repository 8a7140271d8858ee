"""Errors in noun phrases: articles, other determiners, number and the genitive."""

from collections.abc import Iterator

from gec_hub.noise.english.grammar import DETERMINERS
from gec_hub.noise.english.parts import BEFORE_NOUNS, NOUNS
from gec_hub.noise.english.site import Site
from gec_hub.noise.slip import Slip


def _indefinite(word: str) -> str:
    return "an" if word.startswith(tuple("aeio")) else "a"


def determiners(site: Site) -> Iterator[Slip]:
    if site.word == "the":
        yield site.drop(8, "DET")
        yield site.replace(1.2, "DET", _indefinite(site.word_at(1)))
        yield site.replace(0.2, "DET", "this", "their", "his", "that")
    elif site.tag == "ARTICLE":
        yield site.drop(14, "DET")
        yield site.replace(3, "DET", "the")
        yield site.replace(9 if site.word == "an" else 0.8, "DET", "a", "an")
        yield site.replace(0.4, "DET", "one", "some")
    elif site.tag == "POSSESSIVE":
        yield site.drop(2.5, "DET")
        yield site.replace(2, "DET", "the")
        yield site.insert(0.3, "DET", "the", "a")
    if site.word in DETERMINERS:
        demonstrative = site.word in ("these", "those", "many", "other", "another")
        yield site.replace(9 if demonstrative else 2.5, "DET", *DETERMINERS[site.word])


def needless_articles(site: Site) -> Iterator[Slip]:
    if site.before in BEFORE_NOUNS or site.before in NOUNS:
        return
    if site.tag in ("NN", "NNS") or (site.tag == "JJ" and site.after in NOUNS):
        yield site.insert(10, "DET", "the")
        yield site.insert(1.5 if site.tag == "NNS" else 4, "DET", _indefinite(site.word))
    elif site.tag == "NAME" or site.word in ("most", "many", "some", "both", "another", "other", "all"):
        yield site.insert(2.5, "DET", "the")
    elif site.tag in ("JJ", "VBG"):
        yield site.insert(1.2, "DET", "the" if site.tag == "VBG" else _indefinite(site.word))


def number(site: Site) -> Iterator[Slip]:
    if site.tag == "NNS":
        yield site.replace(13, "NOUN:NUM", site.form("NN"))
        if not site.word.endswith("s"):
            yield site.replace(5, "NOUN:INFL", site.form("NN") + "s", site.word + "s")
        elif site.word.endswith("ies"):
            yield site.replace(1.5, "NOUN:INFL", site.form("NN") + "s")
        yield site.replace(0.3, "NOUN:POSS", site.form("NN") + " 's")
    elif site.tag == "NN":
        yield site.replace(3, "NOUN:NUM", site.form("NNS"))


def genitive(site: Site) -> Iterator[Slip]:
    if site.tag == "GENITIVE":
        yield site.drop(12, "NOUN:POSS")
    elif site.after == "GENITIVE" and not site.word.endswith("s"):
        yield site.replace(12, "NOUN:POSS", site.word + "s", length=2)
    elif site.word == "'" and site.before == "NNS":
        yield site.drop(25, "NOUN:POSS")
    elif site.tag == "NN" and site.after in ("NN", "NNS"):
        yield site.replace(0.8, "NOUN:POSS", site.word + " 's")


RULES = (determiners, needless_articles, number, genitive)
