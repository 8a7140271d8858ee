"""A correction's edits as LanguageTool's matches."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from gec_hub.core import Edit
from gec_hub.documents import Correction
from gec_hub.serving.annotated import Annotated, utf16_length

Json = dict[str, object]

_CONTEXT, _LONGEST_WORD, _LONGEST_SENTENCE = 40, 40, 500
_LETTERS = r"(?:[^\W_\u3000-\u9fff]|(?<=\w)['’](?=\w))"
_WORD_START, _WORD_END = re.compile(f"{_LETTERS}*$"), re.compile(f"{_LETTERS}*")


class Rule(NamedTuple):
    id: str
    description: str
    issue_type: str
    category: str


# Clients offer "add to dictionary" for a rule whose id ends in _SPELLER_RULE.
_SPELLING = Rule("GEC_SPELLER_RULE", "Possible typo", "misspelling", "TYPOS")
_PUNCTUATION = Rule("GEC_PUNCT", "Punctuation", "typographical", "PUNCTUATION")
_ORTHOGRAPHY = Rule("GEC_ORTH", "Capitals, spaces and hyphens", "typographical", "TYPOGRAPHY")
_RULES = {"SPELL": _SPELLING, "PUNCT": _PUNCTUATION, "ORTH": _ORTHOGRAPHY}


def rule_of(edit: Edit) -> Rule:
    """One rule for each type of error, so that a client can switch a type off."""
    kind = re.sub(r"\W", "_", re.sub("^[MRU]:", "", edit.type or "OTHER")).upper()
    return _RULES.get(kind) or Rule(f"GEC_{kind}", f"Grammar ({kind})", "grammar", "GRAMMAR")


def _spans(text: str, edit: Edit) -> Iterator[tuple[int, int]]:
    """What could be underlined, best first: whole words, and never nothing."""
    start, end = edit.start, edit.end
    old, new = text[start:end], edit.replacement or ""
    if old.strip():
        cores = [(start, end)]
    else:
        cores = [(start - 1, end), (start, end + 1)]
        cores = cores[::-1] if new.endswith(" ") and not new.startswith(" ") else cores
    for first, last in cores:
        if first >= 0 and last <= len(text) and "\n" not in text[first:start] + text[end:last]:
            before = _WORD_START.search(text, max(0, first - _LONGEST_WORD), first)
            after = _WORD_END.match(text, last, last + _LONGEST_WORD)
            if before and after:
                yield (
                    first if text[first] == " " else before.start(),
                    last if text[last - 1] == " " else after.end(),
                )
            yield first, last


def matches(correction: Correction, offset: int, annotated: Annotated) -> Iterator[tuple[Rule, Json]]:
    """The matches for the part of the text that starts at `offset`.

    They never overlap. An edit that cannot be shown without covering markup is left out.
    """
    text, edits, free = correction.source, correction.edits, 0
    for edit, limit in zip(edits, [*(edit.start for edit in edits[1:]), len(text)], strict=False):
        for start, end in _spans(text, edit):
            if free <= start and end <= limit and (place := annotated.locate(offset + start, offset + end)):
                yield (
                    rule_of(edit),
                    _match(correction, edit, start, end) | {"offset": place[0], "length": place[1]},
                )
                free = end
                break


def _match(correction: Correction, edit: Edit, start: int, end: int) -> Json:
    text, rule = correction.source, rule_of(edit)
    fixes = [] if edit.replacement is None else [edit.replacement, *edit.alternatives]
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    return {
        "message": correction.reason(edit),
        "shortMessage": rule.description.partition(" (")[0],
        "replacements": [{"value": text[start : edit.start] + fix + text[edit.end : end]} for fix in fixes],
        "context": {
            "text": re.sub(r"\s", " ", before + text[start:end] + after),
            "offset": utf16_length(before),
            "length": utf16_length(text[start:end]),
        },
        "sentence": _sentence(correction, edit),
        "type": {"typeName": "UnknownWord" if rule is _SPELLING else "Other"},
        "rule": {
            "id": rule.id,
            "description": rule.description,
            "issueType": rule.issue_type,
            "category": {"id": rule.category, "name": rule.category.title()},
        },
        "ignoreForIncompleteSentence": rule is not _SPELLING,
        "contextForSureMatch": 0,
    }


def _sentence(correction: Correction, edit: Edit) -> str:
    sentences = correction.sentences
    number = bisect_right(sentences, edit.start, key=lambda entry: entry[0].before(0))
    sentence = sentences[max(0, number - 1)][0]
    start, end = sentence.span(0, len(sentence.tokens))
    return correction.source[
        max(start, edit.start - _LONGEST_SENTENCE) : min(end, edit.end + _LONGEST_SENTENCE)
    ]
