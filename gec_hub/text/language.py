"""What the package knows about writing a language. This class serves any that is written with spaces."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import cycle, pairwise
from typing import TYPE_CHECKING, ClassVar

from gec_hub.core import Unit
from gec_hub.text.identify import plain_language
from gec_hub.text.tokens import Token, characters

if TYPE_CHECKING:
    import regex

_TOKEN = r"""
    (?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”»]
    | \w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+
    | (?:\p{L}\.){2,}
    | (?:\w | (?<=\w)[-'’](?=\w) | (?<=\d)[.,:/](?=\d))+
    | \.{2,} | -{2,} | [^\s\x1c-\x1f]
"""
_END = re.compile(r"""(?<![.!?…])[.!?…।؟։።]++["'”“’»«)\]*_]*+(?=\s++[-–—]?\s*+["'„“‘«»¿¡(\[*_`]*+(\w))""")
_ABBREVIATION = re.compile(r"\b(?:[^\W\d]|\d\d?|Dr|Prof|St|Nr|Mr|Mme|Sra?|ca|bzw|vgl|ім|вул|проф)$")
"""An initial, an ordinal number or a common title."""
_JOINS_LEFT = re.compile(r"[.,;:!?%…।؟،]+|[)\]}”’»/-]")
_JOINS_RIGHT = re.compile(r"[(\[{„‘«¿¡/-]")
_INSIDE_WORDS = frozenset("-/")


@cache
def _token_pattern() -> "regex.Pattern[str]":
    """`re` does not count combining marks as parts of a word, and many scripts write vowels with them."""
    import regex

    return regex.compile(_TOKEN, regex.VERBOSE)


class Language:
    """Tokenises, splits, joins and recognises one language's text. `get_language` gives one for a code."""

    spaced: ClassVar[bool] = True
    """Whether spaces stand between words."""
    separator: ClassVar[str] = " "
    """What stands between the tokens of a line as its corpora keep it."""
    unit: ClassVar[Unit] = "word"
    """What models read and metrics count, unless they are told otherwise."""

    def __init__(self, code: str, name: str):
        self.code, self.name = code, name

    def __repr__(self) -> str:
        return f"Language({self.code!r})"

    def tokenize(self, text: str, unit: Unit = "word") -> list[Token]:
        """The words or characters of raw text, with their offsets. White space is never a token."""
        return characters(text) if unit == "char" else self._words(text)

    def split(self, text: str, unit: Unit = "word") -> list[str]:
        """The same tokens, without their offsets."""
        return [token.text for token in self.tokenize(text, unit)]

    def sentences(self, text: str) -> list[tuple[int, int]]:
        """The spans of one paragraph's sentences, without the white space around them."""
        spans = []
        for start, end in pairwise([0, *self.sentence_ends(text), len(text)]):
            piece = text[start:end]
            if piece.strip():
                spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        return spans

    def sentence_ends(self, text: str) -> list[int]:
        return [
            match.end()
            for match in _END.finditer(text)
            if not match[1].islower()
            and (match[0] != "." or not _ABBREVIATION.search(text, max(0, match.start() - 8), match.start()))
        ]

    def space_between(self, left: str, right: str) -> bool:
        """Whether a space goes between two words. Quotation marks must be curly, to show their side."""
        return not (_JOINS_LEFT.fullmatch(right) or _JOINS_RIGHT.fullmatch(left) or left == "“")

    def spaces(self, tokens: Sequence[str]) -> list[bool]:
        """Whether a space goes between each token and the next, in running text."""
        return [self.space_between(left, right) for left, right in pairwise(facing(tokens))]

    def join(self, tokens: Sequence[str], *, reversible: bool = False) -> str:
        """Tokens as running text.

        With `reversible`, a hyphen or slash keeps its spaces, so that its neighbours stay separate tokens.
        """
        spaces = self.spaces(tokens)
        if reversible:
            apart = (not _INSIDE_WORDS.isdisjoint(pair) for pair in pairwise(tokens))
            spaces = [space or kept for space, kept in zip(spaces, apart, strict=True)]
        rest = (" " * space + token for space, token in zip(spaces, tokens[1:], strict=True))
        return "".join([*tokens[:1], *rest])

    def recognises(self, text: str) -> bool:
        """Whether text has words, and they are not plainly another language's. Mistakes do not count."""
        return any(map(str.isalpha, text)) and plain_language(text, self.code) in (None, self.code)

    def _words(self, text: str) -> list[Token]:
        return [Token(match[0], *match.span()) for match in _token_pattern().finditer(text)]


class Unspaced(Language):
    """A language written without spaces. Without a segmenter, each character is a word."""

    spaced, separator, unit = False, "", "char"

    def sentence_ends(self, text: str) -> list[int]:
        return [match.end() for match in re.finditer(r"[。！？!?។။།]+[”’」』）)]*", text)]

    def space_between(self, left: str, right: str) -> bool:
        return False

    def join(self, tokens: Sequence[str], *, reversible: bool = False) -> str:
        return "".join(tokens)

    def _words(self, text: str) -> list[Token]:
        return characters(text)


def facing(tokens: Sequence[str], in_quotes: bool = False) -> list[str]:
    """The tokens with each quotation mark and apostrophe as the curly one that faces its way.

    After a German „ the next “ closes, so it is given as ”.
    """
    marks, low = cycle("”“" if in_quotes else "“”"), False
    faced = []
    for token in tokens:
        closes = low and token in ('"', "“", "”")
        low = token == "„" or (low and not closes)
        faced.append("”" if closes else next(marks) if token == '"' else token.replace("'", "’"))
    return faced
