"""English words and sentence ends, in the Penn Treebank style of the GEC corpora."""

import re

from gec_hub.text.identify import plain_language
from gec_hub.text.language import Language
from gec_hub.text.tokens import Token, matches

_TITLES = "Mr|Mrs|Ms|Dr|Prof|St|Sr|Jr|Mt|Gen|Sen|Rev|Capt|vs|cf|Fig|approx"
CLITIC = r"(?i:n['’]t|['’](?:s|m|d|re|ve|ll))\b"
_LETTER = r"[\w\u0300-\u036f]"
_TOKEN = re.compile(
    rf"""
    (?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”]
    | \w[\w.+-]{{0,63}}@[\w-]+(?:\.[\w-]+)+
    | \b(?:[A-Za-z]\.){{2,}}
    | \b(?:{_TITLES}|etc(?=\.\s*[,;)a-z]))\.
    | (?<={_LETTER}){CLITIC} | (?<!\S){CLITIC}(?!['’])
    | (?:(?!{CLITIC}){_LETTER} | (?<={_LETTER})(?!{CLITIC})[-'’](?=\w) | (?<=\d)[.,:/](?=\d))+
    | \.{{2,}} | -{{2,}} | \S
    """,
    re.VERBOSE,
)
_END = re.compile(r"""(?<![.!?…])[.!?…]++["'”’)\]*_]*+(?=\s++["'“‘(\[*_`]*+[^\sa-z,;:.])""")
_ABBREVIATION = re.compile(rf"(?:\b(?:{_TITLES}|[A-HJ-Z])|\b[A-Za-z]\.[A-Za-z])$")
_JOINS_LEFT = re.compile(r"[.,;:!?%…]+|[)\]}”’/-]|n['’]t|['’](?:s|m|d|re|ve|ll)", re.IGNORECASE)
_JOINS_RIGHT = re.compile(r"[(\[{“‘$£€/-]")


def words(text: str) -> list[Token]:
    return matches(_TOKEN, text)


def sentence_ends(text: str) -> list[int]:
    return [
        match.end()
        for match in _END.finditer(text)
        if match[0] != "." or not _ABBREVIATION.search(text, max(0, match.start() - 8), match.start())
    ]


class English(Language):
    def sentence_ends(self, text: str) -> list[int]:
        return sentence_ends(text)

    def space_between(self, left: str, right: str) -> bool:
        return not (_JOINS_LEFT.fullmatch(right) or _JOINS_RIGHT.fullmatch(left))

    def recognises(self, text: str) -> bool:
        # English is what doubtful text is taken for, so the detector needs no hint.
        return any(map(str.isalpha, text)) and plain_language(text) in (None, self.code)

    def _words(self, text: str) -> list[Token]:
        return words(text)
