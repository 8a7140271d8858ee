"""Errors in verbs: agreement, form, tense and auxiliaries."""

from collections.abc import Iterator

from gec_hub.noise.english.grammar import AGREEMENT, TENSE
from gec_hub.noise.english.site import Site
from gec_hub.noise.slip import Slip


def _regular_past(base: str) -> str:
    return base.removesuffix("e") + "ed"


def finite(site: Site) -> Iterator[Slip]:
    if site.tag in ("VBZ", "VBP"):
        singular = site.tag == "VBZ"
        yield site.replace(24 if singular else 12, "VERB:SVA", site.form("VB" if singular else "VBZ"))
        yield site.replace(1.5, "VERB:TENSE", site.form("VBD"))
        yield site.replace(2.5, "VERB:FORM", site.form("VBG"))
        be = "is" if singular else "am" if site.word_at(-1) == "i" else "are"
        yield site.replace(2, "VERB:TENSE", f"{be} {site.form('VB')}", f"{be} {site.word}")
        yield site.replace(0.5, "VERB:TENSE", f"{be} {site.form('VBG')}", f"{be} {site.form('VBN')}")
    elif site.tag == "VBD":
        yield site.replace(6, "VERB:TENSE", site.form("VB"))
        yield site.replace(1.2, "VERB:TENSE", site.form("VBZ"), site.form("VBG"))
        yield site.replace(1.5, "VERB:FORM", site.form("VBN"))
        yield site.insert(1.5, "VERB:TENSE", "was", "was", "were", "is", "have", "has")
    if site.tag in ("VBD", "VBN"):
        yield site.replace(2, "VERB:INFL", _regular_past(site.form("VB")))


def non_finite(site: Site) -> Iterator[Slip]:
    if site.tag == "VB" or (site.word in ("have", "do") and site.before in ("TO", "MODAL")):
        yield site.replace(3, "VERB:FORM", site.form("VBG"))
        yield site.replace(3, "VERB:FORM", site.form("VBD"))
        yield site.replace(2.5, "VERB:FORM", site.form("VBZ"))
        if site.before != "TO":
            yield site.insert(2.5, "VERB:FORM", "to")
        if site.before in ("MODAL", "TO"):
            yield site.insert(0.7, "VERB:TENSE", "be")
    elif site.tag == "VBN":
        yield site.replace(12, "VERB:FORM", site.form("VB"))
        yield site.replace(2.5, "VERB:FORM", site.form("VBG"))
        yield site.replace(4, "VERB:FORM", site.form("VBD"))
        yield site.replace(0.7, "VERB:FORM", site.form("VBZ"))
        if site.before == "HAVE":
            yield site.insert(2, "VERB:TENSE", "been")
    elif site.tag == "VBG" or site.word in ("having", "being"):
        yield site.replace(12, "VERB:FORM", site.form("VB"))
        yield site.replace(2, "VERB:FORM", site.form("VBN"), site.form("VBN"), site.form("VBZ"))
        if site.before not in ("BE", "PREPOSITION", "TO"):
            yield site.replace(4, "VERB:FORM", "to " + site.form("VB"))


def infinitives(site: Site) -> Iterator[Slip]:
    if site.after != "VBG" and site.after not in ("VB", "BE", "HAVE", "DO"):
        return
    verb = Site(site.tokens, site.tags, site.index + 1)
    if site.tag == "TO" and site.after != "VBG":
        yield site.drop(5, "VERB:FORM")
        yield site.replace(2.5, "VERB:FORM", verb.form("VBG"), length=2)
        yield site.replace(2, "VERB:FORM", "for")
        yield site.replace(
            1.2, "VERB:FORM", *(f"{word} {verb.form('VBG')}" for word in ("for", "of")), length=2
        )
    elif site.tag == "PREPOSITION" and site.after == "VBG":
        yield site.replace(6, "VERB:FORM", "to " + verb.form("VB"), length=2)


def auxiliaries(site: Site) -> Iterator[Slip]:
    if site.word in AGREEMENT and site.before not in ("TO", "MODAL"):
        yield site.replace(6 if site.word in ("is", "was", "am") else 14, "VERB:SVA", *AGREEMENT[site.word])
    if site.word in TENSE and site.word_at(1) != "n't":
        yield site.replace(3.5 if site.tag == "MODAL" else 2, "VERB:TENSE", *TENSE[site.word])
    if site.word_at(1) == "n't":
        return
    if site.tag == "BE":
        yield site.drop(4, "VERB:TENSE" if site.after.startswith("VB") else "VERB")
        if site.word_at(-1) == "there":
            yield site.replace(3, "VERB", "have", "has")
    elif site.tag == "HAVE" and (site.after in ("VBN", "BE") or site.tag_at(2) == "VBN"):
        yield site.drop(6, "VERB:TENSE")
    elif site.tag == "DO" and site.after in ("RB", "SUBJECT"):
        yield site.drop(4, "VERB:TENSE")
    elif site.word in ("will", "would"):
        yield site.drop(3, "VERB:TENSE")
    elif site.tag == "MODAL":
        yield site.insert(0.5, "VERB:TENSE", "will", "is", "are")


RULES = (finite, non_finite, infinitives, auxiliaries)
