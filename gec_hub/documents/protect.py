"""What no system may change: code-like words, addresses, foreign words and the user's own terms."""

import re
from collections.abc import Iterable

from gec_hub.core import Language
from gec_hub.documents.passage import OBJECT, Passage

_CODE_LIKE = re.compile(
    rf"""
    {OBJECT}
    | (?<![a-zA-Z])(?:[a-zA-Z]{{2,12}}://|www\.|mailto:)[!#-;=?-~\xc0-\u1fff]*[\w/#=&%~\xc0-\u1fff-]
    | \{{\{{[^{{}}]{{0,200}}\}}\}} | \$?\{{[^{{}}]{{0,200}}\}}              # template fields
    | %(?:\(\w+\))?[sdr]\b | \$[A-Za-z_]\w* | \\[A-Za-z]+(?:\{{[^{{}}]*\}})*  # and TeX commands
    | (?<![\w.@/\\~+-])(?:
        [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+                               # e-mail addresses
        | [@\#][A-Za-z][\w-]* | :[a-z_]+:(?!\w) | (?<!\S)--?[a-zA-Z][\w-]*(?:=\S*\w)?
        | (?:[A-Z]:\\|~?/|\.\.?/)[\w./\\-]*[\w/]                          # paths
        | (?=[\w./\\-]*?(?:\w_|_\w|\w\w\.[a-z]{{1,4}}\b(?!\.\s)|\w\w\.[a-z]{{2,4}}\b|\w\(\)|/[\w.-]+/))
          [\w./\\-]*[\w/](?:\(\))?                                        # identifiers and file names
    )
    """,
    re.VERBOSE | re.ASCII,
)
_INVISIBLE = re.compile(
    "[\xad\u200b-\u200f\u2060\ufeff\ufe0e\ufe0f\u20e3\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]+"
    r"|\x1b\[[0-9;]*m"
)
_FOREIGN = {
    "en": re.compile(r"[^\0-\u036f\u2010-\u2027\s]+|[a-z][A-Z]|[A-Za-z]\d|[\ufffd|*^~<=>#]"),
    "ja": re.compile(r"[A-Za-z0-9]+(?:[!-/:-@][A-Za-z0-9]+)*"),
}
_FOREIGN["zh"] = _FOREIGN["ja"]
_STAND_IN = {"en": "Foo", "ja": "X", "zh": "X"}


def terms(words: Iterable[str]) -> re.Pattern[str] | None:
    """A pattern for the user's words and phrases, in any case. Latin ones match whole words only."""
    words = [words] if isinstance(words, str) else words
    phrases = sorted({tuple(word.split()) for word in words} - {()}, key=lambda parts: -len("".join(parts)))
    escaped = (r"\s+".join(map(re.escape, parts)) for parts in phrases)
    either = "|".join(re.sub("['’]", "['’]", phrase) for phrase in escaped)
    edge = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"
    return re.compile(f"{edge}(?:{either}){edge}", re.IGNORECASE) if phrases else None


def shield(passage: Passage, language: Language) -> Passage:
    """Hide emoji, put a neutral word in place of code and addresses, and lock foreign words."""
    passage = passage.mask(_INVISIBLE, "").mask(_CODE_LIKE, _STAND_IN[language])
    passage.lock(_FOREIGN[language])
    return passage
