"""Whether a cell of a user's table is a version of its sentence, rather than a remark, a name or a title."""

import re
import unicodedata
from collections import Counter

from rapidfuzz.distance import Indel

NEAR = 0.8
"""The `similarity` from which two texts are plainly versions of each other."""
_LONGEST = 2000
_RUNS = re.compile(r"([\u3040-\u30ff\u3400-\u9fff]+)|([^\W_\u3040-\u30ff\u3400-\u9fff]+)")
# Most polite Japanese sentences share their ending, remarks included.
_POLITE_ENDING = re.compile(r"(?:でした|です|ました|ません|ます)[ねよか]?\W*$")
_NAME_PARTICLES = {"al", "bin", "da", "de", "del", "den", "der", "di", "dos", "el", "la", "van", "von"}
_NO_CHANGE = {"ok", "correct", "no error", "no errors", "no change", "same", "没有错误", *"✓✔○〇◯"}


def similarity(first: str, second: str) -> float:
    return Indel.normalized_similarity(first[:_LONGEST], second[:_LONGEST])


def is_finished(text: str) -> bool:
    """Whether it ends as a sentence does."""
    return text.rstrip("\"'’”»」』) ").endswith((".", "?", "!", "。", "？", "！", "．", "…"))


def _pieces(text: str) -> Counter[str]:
    """The letter triples of each word; in Japanese and Chinese, the characters and their pairs."""
    pieces: Counter[str] = Counter()
    plain = _POLITE_ENDING.sub("", unicodedata.normalize("NFKC", text[:_LONGEST]).casefold())
    for characters, word in _RUNS.findall(plain):
        pieces.update([*characters, *(characters[at : at + 2] for at in range(len(characters) - 1))])
        pieces.update(f" {word} "[at : at + 3] for at in range(len(word) + (len(word) == 1)))
    return pieces


def resembles(source: str, text: str) -> bool:
    """Whether `text` could be `source` corrected: it has much of its material, in any order.

    A part of the sentence, such as the one word to change, does not.
    """
    if source == text or similarity(source, text) >= NEAR or len(source) == len(text) == 1:
        return True
    if is_label(source):  # A name resembles its owner's email address.
        return similarity(source, text) >= 0.6
    shortest = 0.75 if is_finished(source) and not is_finished(text) else 0.3
    if len(text) < shortest * len(source):
        return False
    first, second = _pieces(source), _pieces(text)
    return 2 * (first & second).total() > 0.35 * (first.total() + second.total())


def says_correct(text: str) -> bool:
    """The few marks that can only mean "no error". Any other remark leaves its sentence not annotated."""
    return (
        len(text) < 12 and unicodedata.normalize("NFKC", text).casefold().rstrip(".!。\ufe0f") in _NO_CHANGE
    )


def is_label(text: str) -> bool:
    """Whether it is written as names and titles are, such as "Ana de Souza", "Week 2" or "田中 太郎"."""
    words = text.split()
    if is_finished(text) or len(words) > 4:
        return False
    if text.lower() == text.upper():
        return sum(map(str.isalpha, text)) <= 5 + len(words[1:]) * 3 and not re.search("[はがを]", text)
    return not any(word[0].islower() and word not in _NAME_PARTICLES for word in words)
