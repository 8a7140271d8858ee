"""The slips of fluent writers: of the finger, of the ear, and left over from rewording.

The weights follow the shares of these kinds among real fixes to documentation.
"""

from collections.abc import Iterator
from functools import partial
from random import Random

from gec_hub.noise.english.grammar import CLASS_OF, HOMOPHONES, listed
from gec_hub.noise.english.lexicon import count, neighbours
from gec_hub.noise.english.site import Site
from gec_hub.noise.english.surface import misspell
from gec_hub.noise.slip import Slip

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_BESIDE = {
    key: row[max(at - 1, 0) : at] + row[at + 1 : at + 2] for row in _KEYBOARD for at, key in enumerate(row)
}
# A writer who changes their mind leaves both words in.
_RIVALS = {
    "ARTICLE": listed("the the a a an this your"),
    "POSSESSIVE": listed("the the a"),
    "DETERMINER": listed("the a"),
    "PREPOSITION": listed("in of on for to with by"),
    "TO": listed("for in of"),
    "BE": listed("is are be has"),
    "MODAL": listed("is will can are"),
    "SUBJECT": listed("it we you"),
}
_EASILY_LOST = {
    "to": 2.5,
    "be": 6,
    "is": 3,
    "are": 3,
    "of": 2,
    "it": 3,
    "as": 3,
    "been": 4,
    "by": 2,
    "you": 2,
}


def _mistype(word: str, random: Random) -> str:
    if random.random() < 0.3:
        return misspell(word, random)
    at = random.randrange(random.random() > 0.25, len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    beside = random.choice(_BESIDE[letter])
    spellings = [
        head + tail,
        head + tail[:1] + letter + tail[1:],
        head + letter * 2 + tail,
        head + letter + beside + tail,
        head + beside + tail,
        head + tail[1:],
    ]
    return random.choices(spellings, [8, 5, 1.5, 1.5, 1.5, 0.7])[0]


def _neighbour(word: str, random: Random) -> str:
    others = neighbours(word)
    return random.choices(others, [count(other) ** 0.5 for other in others])[0]


def fingers(site: Site) -> Iterator[Slip]:
    if not (site.word.isalpha() and site.word.isascii() and count(site.word)):
        return
    share = 0.15 if site.tag == "NAME" else 1
    if len(site.word) > 2:
        yield site.rewrite(
            share * min(0.25 * (len(site.word) - 2), 1.6), "SPELL", partial(_mistype, site.word)
        )
    if neighbours(site.word):
        yield site.rewrite(
            share * (0.45 if site.word in CLASS_OF else 0.6), "OTHER", partial(_neighbour, site.word)
        )


def ears(site: Site) -> Iterator[Slip]:
    if others := HOMOPHONES.get(f"{site.word} {site.word_at(1)}"):
        yield site.replace(14, "OTHER", *others, length=2)
    elif others := HOMOPHONES.get(site.word):
        yield site.replace(0.4 if site.word in ("to", "and", "of") else 7, "OTHER", *others)
    if site.word in ("have", "'ve") and site.word_at(-1) in listed("could should would must might n't"):
        yield site.replace(12, "OTHER", "of")
    if site.word in ("a", "an"):
        yield site.replace(9 if site.word == "an" else 2.5, "DET", "a", "an")


def rewording(site: Site) -> Iterator[Slip]:
    if site.tag == "PUNCT" or not site.word.isalpha():
        return
    closed = site.word in CLASS_OF
    if site.index:
        yield site.insert(0.3 if closed else 0.04, "OTHER", site.token)
    if closed and site.after != "PUNCT" and site.index:
        yield Slip(0.05, site.index + 2, site.index + 2, [site.token], "OTHER")
    if site.tag in _RIVALS:
        yield site.insert(0.35, "OTHER", *_RIVALS[site.tag])
    if site.word in _EASILY_LOST and site.index:
        yield site.drop(_EASILY_LOST[site.word] / 2, "OTHER")


RULES = (fingers, ears, rewording)
