"""English words that a list cannot settle: fresh coinages, false regular forms and lost apostrophes."""

import re

from gec_hub.spelling.lexicon import Lexicon

_HALVES = "ca wo sha ai gon na wan ta"
_RECENT = """admin analytics api argmax args async auth backend bool boolean bugfix bytecode changelog
    chatbot checksum cli codebase codec config cpu cron css csv cyber dataset debounce dedupe deduplicate
    dev diff dict distro docstring dropdown emoji endpoint enum env eval filename filesystem frontend git
    github gpu gzip hashtag hostname html http init inline iterable jpeg json kung kwargs lemmatize linter
    livestream localhost login logit logout lookup metadata middleware mutex namespace newline numpy param
    parser pdf plugin png pre preprint pytest readme refactor regex repo roadmap runtime screenshot selfie
    serializer sql softmax stderr stdin stdout struct subword sudo sync taekwondo timestamp todo token
    tokenise tokenize toml toolchain tooltip tuple unicode untyped uptime url username utf venv vlog vlogger
    webhook whitespace wiki workflow xml yaml"""
UNLISTED = frozenset(_HALVES.split()) | {word + end for word in _RECENT.split() for end in ("", "s")}
"""Right, but in no list: halves of contractions, and words that are newer than the lists."""

_SMALL = """a all an and any are as at be but by can each even every for have i if in is it least more my no
    not of on or other so that the there this though to very was we well what will with you"""
RUN_ON = frozenset(_SMALL.split())
"""An unlisted word is split only next to one of these, since two nouns may well be a compound."""

_PREFIX = re.compile(
    "anti|auto|bio|co|cyber|de|eco|hyper|inter|"
    "meta|micro|mini|mis|multi|non|over|post|pre|re|semi|sub|super|un"
)
_SUFFIX = re.compile(r"(?:able|less|ness|like|ish|er|i[sz](?:e|ed|er|ing|ation))s?$")
_IRREGULAR = """bear:bore become:became begin:began bite:bit blow:blew break:broke bring:brought build:built
    buy:bought catch:caught choose:chose come:came cut:cut deal:dealt dig:dug do:did draw:drew drink:drank
    drive:drove eat:ate fall:fell feel:felt fight:fought find:found fly:flew forget:forgot freeze:froze
    get:got give:gave go:went grow:grew hear:heard hide:hid hit:hit hold:held hurt:hurt keep:kept know:knew
    leave:left lend:lent lose:lost make:made mean:meant meet:met pay:paid put:put read:read ride:rode
    run:ran say:said sell:sold send:sent shoot:shot sing:sang sit:sat sleep:slept speak:spoke spend:spent
    spread:spread stand:stood steal:stole swim:swam take:took teach:taught tell:told think:thought
    throw:threw understand:understood wake:woke wear:wore win:won write:wrote"""
_NEGATED = "do does did is are was were has have had could would should must need ai"

FIXED = {
    **{
        stem + "ed": past
        for verb, past in (pair.split(":") for pair in _IRREGULAR.split())
        for stem in (verb.removesuffix("e"), verb + verb[-1])
    },
    **{f"{verb}nt": f"{verb} n't" for verb in _NEGATED.split()},
    **{word.replace(" '", "").lower(): word for word in ("I 'm", "I 've", "you 're", "you 've", "you 'll")},
    **{word.replace(" '", ""): word for word in ("they 're", "they 've", "that 's", "there 's", "what 's")},
    **{"childs": "children", "childrens": "children", "womans": "women", "foots": "feet", "tooths": "teeth"},
    **{"sheeps": "sheep", "gooder": "better", "goodest": "best", "alot": "a lot"},
}


def is_derived(word: str, lexicon: Lexicon) -> bool:
    """Whether a word is a listed one with a productive affix, like "preprint" and "driverless"."""
    prefix, suffix = _PREFIX.match(word), _SUFFIX.search(word)
    stems = [word[prefix.end() :]] if prefix else []
    if suffix:
        stems += [word[: suffix.start()], word[: suffix.start()] + "e"]
    return any(len(stem) > 3 and lexicon.probability(stem) > 2e-7 for stem in stems)


def is_compound(word: str, lexicon: Lexicon) -> bool:
    """Whether a word is two common ones, like "dataset"."""
    halves = ((word[:cut], word[cut:]) for cut in range(3, len(word) - 2))
    return any(min(map(lexicon.probability, pair)) > 3e-6 for pair in halves)
