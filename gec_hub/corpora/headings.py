"""What the headings of a user's table say that its columns hold."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

_FILLER = r"(?:the|a|text|sentences?|version|form|teachers?|students?|pupils?|learners?|my|s|\d+)"
# Each from the surest names to the least sure. Beside a reference, an "output" is a system's.
_TARGETS = (
    r"targets?|tgt|trg|references?|refs?|gold|corrections?|corrected|correct|cor|right|fix|fixed|after|"
    r"post|good|revised|revision|edited|rewrite|rewritten|should be|"
    r"訂正後?|修正後?|添削後?|正用|正解|正しい|正文|"
    r"正确|正確|改正后?|改正後|修改后?|修改後|纠正|糾正|订正|改后",
    r"outputs?",
)
_SOURCES = (
    r"sources?|src|original|orig|incorrect|wrong|erroneous|ungrammatical|uncorrected|before|input|pre|bad|"
    r"wrote|written|what(?: \w+){0,2} wrote|"
    r"原文|元の|誤用|誤文|誤り|訂正前|修正前|添削前|原句|病句|错句|錯句|错误|錯誤|修改前",
    r"(?:(?:students?|pupils?|learners?) (?:s )?)?(?:sentence|text|answer)s?|文|句子|作文",
    "errors?|mistakes?",
)
_METADATA = {
    **{key: key for key in ("id", "language", "level", "first_language", "category")},
    "l_1": "first_language",
    "native_language": "first_language",
    "cefr": "level",
    "error_type": "category",
}

Name = str | int
"""A column's heading, or its number from 1."""


class Wanted(NamedTuple):
    """The columns that the user named, if any."""

    source: Name | None = None
    targets: Sequence[Name] = ()

    @property
    def numbered(self) -> bool:
        return bool(self.targets) and all(str(name).isdecimal() for name in (self.source, *self.targets))


class Headings(NamedTuple):
    """The columns that could be the source, or corrections, in tiers, the surest first."""

    sources: list[list[int]]
    targets: list[list[int]]


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?=\d)", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", spaced.casefold())))


@cache
def _heading(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{_FILLER} )*(?:{pattern})(?:の?文|的?句子)?(?: {_FILLER})*")


def _named(names: Sequence[str], patterns: Sequence[str]) -> list[list[int]]:
    words = [_words(name) if len(name) < 60 else "" for name in names]
    return [[at for at, own in enumerate(words) if _heading(pattern).fullmatch(own)] for pattern in patterns]


def _chosen(names: Sequence[str], wanted: Sequence[Name]) -> list[int]:
    folded = [name.casefold() for name in names]
    found = [
        folded.index(key) if key in folded else int(key) - 1 if key.isdecimal() else -1
        for key in (str(name).strip().casefold() for name in wanted)
    ]
    return found if all(0 <= index < len(names) for index in found) else []


def read_headings(names: Sequence[str], wanted: Wanted) -> Headings | None:
    """None unless these are the names of a source and at least one correction."""
    targets = [_chosen(names, wanted.targets)] if wanted.targets else _named(names, _TARGETS)
    if not (taken := {at for tier in targets for at in tier}):
        return None
    tiers = [_chosen(names, [wanted.source])] if wanted.source else _named(names, _SOURCES)
    sources = [free for tier in tiers if (free := [at for at in tier if at not in taken])]
    return Headings(sources, [tier for tier in targets if tier]) if sources else None


def names_a_column(names: Sequence[str]) -> bool:
    return any(_named(names, (*_TARGETS, *_SOURCES)))


def metadata_key(name: str, index: int) -> str:
    return _METADATA.get(_words(name).replace(" ", "_")) or name or f"column {index + 1}"
