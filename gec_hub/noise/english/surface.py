"""Errors in how a sentence is written down: punctuation, case, spacing and spelling."""

import re
from collections.abc import Iterator
from functools import partial
from random import Random

from gec_hub.noise.english.grammar import CLASS_OF, RUN_TOGETHER, listed
from gec_hub.noise.english.lexicon import halves
from gec_hub.noise.english.parts import NOUNS
from gec_hub.noise.english.site import Site
from gec_hub.noise.slip import Slip

_OPENERS = frozenset({"RB", "PREPOSITION", "SUBORDINATOR", "TO", "VBG"})
_SOUNDS = listed(
    """
    ie>ei ei>ie ea>ee ee>ea ea>e ou>o ou>u au>ou ph>f c>s s>c c>k ck>k s>z y>i i>y tion>cion sion>tion
    ence>ance ance>ence ent>ant ant>ent able>ible ible>able ful>full ous>us wh>w th>t ght>gth gh>g ch>c
    er>re or>er ar>er le>el qu>cu x>s m>n l>r r>l v>b ally>ly ely>ly
    """
)
_VOWEL_SLIPS = {"a": "eeou", "e": "aaii", "i": "eeea", "o": "aaue", "u": "oa"}


def misspell(word: str, random: Random) -> str:
    """One slip of the ear or the finger, and now and then a second. The first letter is mostly right."""
    at = random.randrange(1, len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    vowels = [match.start() for match in re.finditer("(?<=.)[aeiou]", word)]
    options = [
        (3.0, head + tail),
        (1.5, head + tail[:1] + letter + tail[1:]),
        (1.0, head + random.choice("aeeiourstnlh") + letter + tail),
        (0.5, head + random.choice("bcdfglmnprstv") + tail),
        (5.0, re.sub(r"(.)\1", r"\1", word, count=1)),
        (1.5, re.sub(r"(?<=[aeiou])([cflmnprst])(?=[aeiouy]|$)", r"\1\1", word, count=1)),
    ]
    if vowels:
        at = random.choice(vowels)
        options.append((3.0, word[:at] + random.choice(_VOWEL_SLIPS[word[at]]) + word[at + 1 :]))
    if sounds := [pair for pair in _SOUNDS if pair.partition(">")[0] in word[1:]]:
        right, written = random.choice(sounds).split(">")
        options.append((3.0, word[0] + word[1:].replace(right, written, 1)))
    weights, spellings = zip(*(option for option in options if option[1] != word), strict=True)
    wrong: str = random.choices(spellings, weights)[0]
    return misspell(wrong, random) if len(wrong) > 5 and random.random() < 0.15 else wrong


def spelling(site: Site) -> Iterator[Slip]:
    if len(site.word) > 2 and site.word.isalpha() and site.word.isascii():
        weight = min(0.3 * (len(site.word) - 2.5), 2.2) * (0.15 if site.tag == "NAME" else 1)
        yield site.rewrite(weight, "SPELL", partial(misspell, site.word))
    if site.word_at(1) in ("n't", "'m") or (site.word_at(1) == "'s" and site.word in ("it", "that")):
        yield site.replace(4, "SPELL", site.word + site.word_at(1).replace("'", ""), length=2)
    elif site.word in ("its", "your"):
        yield site.replace(
            3 if site.word == "its" else 0.5, "SPELL", "it 's" if site.word == "its" else "you 're"
        )


def punctuation(site: Site) -> Iterator[Slip]:
    last = site.index == len(site.tokens) - 1
    if site.word == ",":
        opening = (
            site.tags[0] in _OPENERS and "," not in site.tokens[: min(site.index, 20)] and site.index < 20
        )
        yield site.drop((40 if site.index < 4 else 20) if opening else 7, "PUNCT")
        yield site.replace(0.3, "PUNCT", ";", ".")
    elif site.word in ".?" and last:
        yield site.drop(0.5, "PUNCT")
        yield site.replace(6 if site.word == "?" else 0.1, "PUNCT", ".", "?")
    elif site.word == "." and site.after != "PUNCT":
        following = (
            site.tokens[site.index + 1] if site.after == "NAME" or site.word_at(1) == "i" else site.word_at(1)
        )
        yield site.replace(
            10, "PUNCT", f", {following}", f", {following}", f", {following}", following, length=2
        )
    elif site.word == ";":
        yield site.replace(20, "PUNCT", ",")
    elif site.index and "PUNCT" not in (site.before, site.tag):
        subject_ends = site.before in NOUNS and site.tag in ("BE", "MODAL", "HAVE", "VBZ", "VBP")
        at_clause = site.word == "that" or site.word_at(-1) in ("that", "because", "although", "but", "as")
        yield site.insert(1.5 if subject_ends or at_clause else 0.12, "PUNCT", ",")


def case(site: Site) -> Iterator[Slip]:
    span = (site.index, site.index + 1)
    if site.token != site.word:
        weight = 4 if site.token == "I" else 2 if site.tag == "NAME" else 1.8
        yield Slip(weight, *span, [site.word], "ORTH")
    elif site.word.isalpha():
        weight = 0.8 if site.word_at(-1) == "," else 0.35 if site.tag in NOUNS else 0.06
        yield Slip(weight, *span, [site.token.capitalize()], "ORTH")


def spacing(site: Site) -> Iterator[Slip]:
    joined = site.word + site.word_at(1)
    if (
        site.word.count("-") == 1
        and site.word.replace("-", "").isalpha()
        and site.word.strip("-") == site.word
    ):
        yield site.replace(10, "ORTH", site.word.replace("-", " "))
    elif len(site.word) > 5 and site.word != "cannot" and (pair := halves(site.word)) and len(pair[0]) > 1:
        yield site.replace(4 if pair[0] in CLASS_OF and len(pair[0]) > 2 else 1.5, "ORTH", " ".join(pair))
    if "PUNCT" not in (site.tag, site.after) and joined.isalpha():
        yield site.replace(8 if joined in RUN_TOGETHER else 0.04, "ORTH", joined, length=2)


RULES = (spelling, punctuation, case, spacing)
