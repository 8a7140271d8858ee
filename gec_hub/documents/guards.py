"""Edits that are never right in a document, whichever system proposes them."""

import re

from gec_hub.core import Edit
from gec_hub.documents.passage import OPAQUE
from gec_hub.documents.sentence import Sentence

_ARTICLES = {"a", "an", "the"}
_IRREGULAR = ({"is", "are"}, {"was", "were"}, {"has", "have"})
_STOP = re.compile(r"[.!?。！？…]+")
_MARK = re.compile(r"[.,;:!?。、，；：！？…]+")


def is_misreading(sentence: Sentence, edit: Edit) -> bool:
    """Whether an edit answers only to how the sentence was cut out and masked, or piles up punctuation."""
    old, new = " ".join(sentence.words[edit.start : edit.end]), edit.replacement or ""
    checks = (_guesses_at_code, _completes_fragment, _joins_sentences, _doubles_punctuation)
    return any(check(sentence, edit, old, new) for check in checks)


def _guesses_at_code(sentence: Sentence, edit: Edit, old: str, new: str) -> bool:
    """A stand-in hides its sound, its number, and whether it ends the sentence."""
    if sentence.locks[edit.end : edit.end + 1] == [OPAQUE] and {old.lower(), new.lower()} & _ARTICLES:
        return True
    if not edit.start or sentence.locks[edit.start - 1] != OPAQUE:
        return False
    shorter, longer = sorted((old, new), key=len)
    plurals = (f"{shorter}s", f"{shorter}es", f"{shorter[:-1]}ies")
    return {old, new} in _IRREGULAR or longer in plurals or edit.start == len(sentence.words)


def _completes_fragment(sentence: Sentence, edit: Edit, old: str, new: str) -> bool:
    """A heading or a cell needs no full stop, capital or article."""
    if not sentence.passage.fragment:
        return False
    finishes = edit.end == len(sentence.words) and not any(map(str.isalnum, old + new))
    adds_article = not old and new.lower() in _ARTICLES and not _STOP.fullmatch(sentence.words[-1])
    return finishes or adds_article or (old != "i" and old.lower() == new.lower())


def _joins_sentences(sentence: Sentence, edit: Edit, old: str, new: str) -> bool:
    """A system that saw one sentence cannot know that it runs on from the last, or into the next."""
    if edit.start == 0 and old.istitle() and new == old.lower():
        return True
    if edit.end < len(sentence.words) or not edit.start or not _STOP.fullmatch(old):
        return False
    return not (_STOP.search(new) or _MARK.fullmatch(sentence.words[edit.start - 1]))


def _doubles_punctuation(sentence: Sentence, edit: Edit, old: str, new: str) -> bool:
    if not new:
        return False
    words = new.split()
    before, after = sentence.words[edit.start - 1 : edit.start], sentence.words[edit.end : edit.end + 1]
    seams = [(*before, words[0]), (words[-1], *after)]
    if any(len(pair) == 2 and all(map(_MARK.fullmatch, pair)) for pair in seams) and not _MARK.fullmatch(old):
        return True
    repeats_stop = bool(before) and before[0].endswith(".") and words[0] == "."
    return repeats_stop or (
        bool(_MARK.fullmatch(old)) and old in new and bool(_MARK.fullmatch("".join(words)))
    )
