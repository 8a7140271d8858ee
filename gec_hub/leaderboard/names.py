"""The names of teams and systems: which are usable, and which are the same."""

import unicodedata
from collections.abc import Sequence
from typing import Annotated

import regex
from pydantic import AfterValidator

_DIRECTION_MARKS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\u2800\U0001d159]")
"""With the blank Braille pattern and the null note head, which also draw nothing."""
_LOOKALIKES = str.maketrans(
    "АВЕКМНОРСТХІЈЅаеорсухіјѕ" + "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEKMHOPCTXIJSaeopcyxijs" + "ABEZHIKMNOPTYXo"
)
"""Cyrillic and Greek letters that are drawn as Latin ones."""


def _one_line(text: str) -> str:
    text = " ".join(text.split())
    if any(unicodedata.category(char) in ("Cc", "Cs") or char in _DIRECTION_MARKS for char in text):
        raise ValueError("remove its control characters")
    if not 0 < len(text) <= 100:
        raise ValueError("give 1 to 100 characters")
    return text


Name = Annotated[str, AfterValidator(_one_line)]
"""Free text from a participant. It is never used as a path."""


def folded(name: str) -> str:
    """The form in which names are compared.

    Case, width, spaces and invisible characters do not count, nor does a lookalike letter in a Latin word.
    """
    words = unicodedata.normalize("NFKC", _UNSEEN.sub("", name)).split()
    latin = (word.translate(_LOOKALIKES) if regex.search("[A-Za-z]", word) else word for word in words)
    return unicodedata.normalize("NFKC", "".join(latin).casefold())


def is_visible(name: str) -> bool:
    return any(unicodedata.category(char)[0] in "LNPS" for char in folded(name))


def slug(*names: str) -> str:
    """The names' ASCII words, for a path or an address. Different names may share a slug."""
    plain = unicodedata.normalize("NFKD", " ".join(dict.fromkeys(names))).encode("ascii", "ignore").decode()
    return "-".join(regex.findall(r"[a-z0-9]+", plain.lower()))[:70].rstrip("-")


def split_names(lists: str | Sequence[str]) -> list[str]:
    """The names in one comma-separated list, or in several."""
    texts = [lists] if isinstance(lists, str) else lists
    return [name.strip() for text in texts for name in text.split(",") if name.strip()]
