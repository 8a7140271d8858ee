"""English words and sentence ends, in the Penn Treebank style of the GEC corpora."""

import re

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


def words(text: str) -> list[Token]:
    return matches(_TOKEN, text)


def sentence_ends(text: str) -> list[int]:
    return [
        match.end()
        for match in _END.finditer(text)
        if match[0] != "." or not _ABBREVIATION.search(text, max(0, match.start() - 8), match.start())
    ]
