"""Negations and numbers: the small words that turn a sentence into another, and that encoders hardly see."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

Span = tuple[int, int]

_NEGATIONS = {
    "en": r"\b(?:not(?! hardly)|no(?! matter\b)|never|none|nobody|noone|nothing)\b"
    r"|\b(?:nowhere|neither|without|hardly|cannot)\b|n['’] ?t\b"
    r"|\b(?:do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should|must|need)(?:e?n+o?|['’])t\b",
    "ja": r"(?<![少危])な(?:い|かっ|く|けれ)|ませ[んぬ]|(?<![ま必わ])ず(?![かれらっ])|[不無非未](?!常)",
    "zh": r"不(?![但仅僅管论論])|[无無](?![论論])|[没沒未勿]|非(?!常)"
    r"|(?<![区區分级級类類特识識差个個性告])[别別](?![的人名])",
}
LANGUAGES = tuple(_NEGATIONS)
_NEGATIVE_AFFIX = re.compile(r"(?:un|in|im|il|ir|dis|non-?)(\w{4,})|(\w{3,})less")
_ANY = re.compile(r"\b(?:any\w*|ever|either)\b")

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_DIGITS = {
    **dict(zip(_CARDINALS.split(), [*range(20), *range(20, 100, 10)], strict=True)),
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
    **{char: value for value, char in enumerate("〇一二三四五六七八九")},
    **{"零": 0, "两": 2, "兩": 2},
}
_MULTIPLIERS = {"hundred": 10**2, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_MULTIPLIERS |= {"十": 10, "百": 10**2, "千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_WORDS, _SIGNS = (
    "|".join(name for name in (*_DIGITS, *_MULTIPLIERS) if name.isascii() == latin) for latin in (True, False)
)
_NUMERAL = re.compile(rf"(\d+(?:[, ]\d{{3}}(?!\d))*(?:\.\d+)?)|\b({_WORDS})(?:s|ly)?\b|({_SIGNS})")
_JOINERS = ("", " ", "-", " - ")


class Change(NamedTuple):
    """Where each side has something that the other lacks."""

    source: list[Span]
    hypothesis: list[Span]


def _folded(text: str) -> str:
    """In lower case and plain forms, with every character in its place."""
    return "".join(unicodedata.normalize("NFKC", char).lower()[0] for char in text)


def _negations(text: str, other: str, language: str) -> list[Span]:
    """An affix counts where the other side has the bare word. "inorder" only lacks a space."""
    spans = [match.span() for match in re.finditer(_NEGATIONS[language], text)]
    theirs = set(re.findall(r"[\w-]+", other))
    for word in re.finditer(r"[\w-]+", text):
        if word[0] not in theirs and (affixed := _NEGATIVE_AFFIX.fullmatch(word[0])):
            stem = affixed[1] or affixed[2]
            if {stem, f"{stem}ful"} & theirs and f"in {stem}" not in other:
                spans.append(word.span())
    return spans


def changed_negation(source: str, hypothesis: str, language: str) -> Change | None:
    """Mending a double negative, as in "didn't see anything", changes nothing."""
    source, hypothesis = _folded(source), _folded(hypothesis)
    before, after = _negations(source, hypothesis, language), _negations(hypothesis, source, language)
    mended = max(0, len(_ANY.findall(hypothesis)) - len(_ANY.findall(source))) if after else 0
    if len(before) - mended <= len(after) <= len(before):
        return None
    return Change(before, []) if len(before) > len(after) else Change([], after)


def _numbers(text: str) -> Iterator[tuple[float, Span]]:
    """Each number's value, whether in figures or in words: "two hundred" is 200."""
    parts: list[float] = []
    start = end = 0
    for match in _NUMERAL.finditer(text):
        name = match[2] or match[3]
        value = (
            float(re.sub("[, ]", "", match[1])) if match[1] else _DIGITS.get(name, _MULTIPLIERS.get(name, 0))
        )
        multiplies = name in _MULTIPLIERS
        fits = parts and (multiplies or (name and value < parts[-1] and parts[-1] % 10 == 0))
        if not (fits and text[end : match.start()] in _JOINERS):
            if parts:
                yield sum(parts), (start, end)
            parts, start = [], match.start()
        if multiplies:
            smaller = sum(part for part in parts if part < value)
            parts, value = [part for part in parts if part >= value], value * (smaller or 1)
        parts.append(value)
        end = match.end()
    if parts:
        yield sum(parts), (start, end)


def changed_numbers(source: str, hypothesis: str) -> Change | None:
    """A 1 may come and go, since "one" is also an article and a pronoun. So may a new number in words."""
    before, after = (list(_numbers(_folded(text))) for text in (source, hypothesis))
    old, new = (Counter(value for value, _ in numbers) for numbers in (before, after))
    fewer, more = old - new, new - old
    lost = [(value, span) for value, span in before if value in fewer]
    gained = [(value, span) for value, span in after if value in more]
    changed = (
        any(value != 1 for value, _ in lost)
        or (lost and gained)
        or any(value != 1 and hypothesis[start].isdigit() for value, (start, _) in gained)
    )
    return Change([span for _, span in lost], [span for _, span in gained]) if changed else None
