"""What no system may change: code, addresses, foreign words, quotations and the user's own terms."""

import re
import unicodedata
from collections.abc import Iterable

from gec_hub.documents.passage import FREE, KEPT, OBJECT, Passage
from gec_hub.text import Language

_CODE_LIKE = re.compile(
    rf"""
    {OBJECT}+
    | (?<![a-zA-Z])(?:[a-zA-Z]{{2,12}}://|www\.|mailto:)[!#-;=?-~\xc0-\u1fff]*[\w/#=&%~\xc0-\u1fff-]
    | \\begin\{{(?P<environment>[\w*]+)\}}.{{0,1000}}?\\end\{{(?P=environment)\}} | <%.{{0,500}}?%>
    | \{{%-?\s*(?P<tag>raw|highlight|comment|verbatim)\b.{{0,1000}}?\{{%-?\s*end(?P=tag)\s*-?%\}}
    | \{{\{{[^{{}}]{{0,200}}\}}\}} | \$?\{{[^{{}}]{{0,200}}\}}              # template fields
    | %(?:\(\w+\))?[sdr]\b | \$[A-Za-z_]\w* | \\[A-Za-z]+(?:\{{[^{{}}]*\}})*  # and TeX commands
    | (?<![\w.@/\\~+-])(?:
        [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+                               # e-mail addresses
        | [@\#][A-Za-z][\w-]* | :[a-z_]+:(?!\w) | (?<!\S)--?[a-zA-Z][\w-]*(?:=\S*\w)?
        | (?:[A-Z]:\\|~?/|\.\.?/)(?:[\w.-]+(?:\ [\w-]+){{0,3}}[/\\])*+                # paths with spaces
          (?:[\w-]+(?:\ [\w-]+){{0,5}}\.[a-z]{{2,4}}\b|(?<=[/\\])[\w.-]*\w)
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
_TECHNICAL = r"[a-z][A-Z]|[A-Za-z]\d|[\ufffd|*^~<=>#]"
_FOREIGN_TO_SPACED = re.compile(rf"[\u3000-\u9fff]+|{_TECHNICAL}")
_FOREIGN_TO_ENGLISH = re.compile(rf"[^\0-\u036f\u2010-\u2027\s]+|{_TECHNICAL}")
_FOREIGN_TO_UNSPACED = re.compile(r"[A-Za-z0-9Ａ-Ｚａ-ｚ０-９]+(?:[!-/:-@][A-Za-z0-9]+)*")
_QUOTATION = re.compile(
    r"""
    (?<![A-Za-z0-9])"(?=\S)[^"]{1,2000}(?<=\S)"(?![A-Za-z0-9])
    | (?<!\w)['‘](?=\w)(?:[^'‘’]|(?<=\w)['’](?=\w)){1,500}+(?<=\S)['’](?!\w)
    | „[^„“”]{1,2000}[“”] | “[^“”]{1,2000}” | «[^«»]{1,2000}» | 「[^「」]{1,2000}」 | 『[^『』]{1,2000}』
    | 《[^《》]{1,200}》
    """,
    re.VERBOSE,
)
_VARIATION = "[\ufe00-\ufe0d\U000e0100-\U000e01ef]"
_OTHER_FORM = re.compile(
    f"""
    \\S(?:[\u0300-\u036f\u3099\u309a]|{_VARIATION})+ | [\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?
    | [ぁ-ヺ][゛゜] | [ｦ-ﾝ][ﾞﾟ]? | [｡-･\ufb00-\ufb06\u2f00-\u2fd5\uf900-\ufaff]
    """,
    re.VERBOSE,
)
"""Decomposed letters, variation selectors, half-width kana, and the ligatures and radicals of PDFs."""


def terms(words: Iterable[str]) -> re.Pattern[str] | None:
    """A pattern for the user's words and phrases, in any case. Latin ones match whole words only."""
    phrases = sorted({tuple(word.split()) for word in words} - {()}, key=lambda parts: -len("".join(parts)))
    escaped = (r"\s+".join(map(re.escape, parts)) for parts in phrases)
    either = "|".join(re.sub("['’]", "['’]", phrase) for phrase in escaped)
    edge = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"
    return re.compile(f"{edge}(?:{either}){edge}", re.IGNORECASE) if phrases else None


def shield(passage: Passage, language: Language, quotations: bool = False) -> Passage:
    """Hide emoji, put a neutral word in place of code and addresses, and lock foreign and quoted words."""
    if not passage.text.isascii():
        passage = passage.rewritten(_OTHER_FORM, _usual_form)
    passage = passage.mask(_INVISIBLE, "").mask(_CODE_LIKE, "Foo" if language.spaced else "X")
    if language.spaced:
        passage.lock(_FOREIGN_TO_ENGLISH if language.code == "en" else _FOREIGN_TO_SPACED)
    else:
        passage.lock(_FOREIGN_TO_UNSPACED)
    if not quotations:
        passage.lock(_QUOTATION)
    return passage


def _usual_form(written: str) -> tuple[str, int]:
    """The form that models have seen. Only a decomposed letter may be edited: any other form was chosen."""
    usual = unicodedata.normalize("NFKC", re.sub(_VARIATION, "", written)).replace(" ", "")
    usual = unicodedata.normalize("NFC", usual)
    is_decomposed = len(usual) == 1 < len(written) and usual == unicodedata.normalize("NFC", written)
    return usual, FREE if is_decomposed else KEPT
