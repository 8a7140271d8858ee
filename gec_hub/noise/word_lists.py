"""The user's own word lists and confusion sets."""

from collections.abc import Iterator, Mapping, Sequence

from gec_hub.core import InputError, Unit
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.noise.slip import Slip

Confusions = Mapping[str, Sequence[str]]


def _rows(path: StrPath) -> Iterator[list[str]]:
    return (line.split() for line in iter_lines(path) if line.strip() and not line.startswith("#"))


def read_words(path: StrPath, unit: Unit) -> list[str]:
    """The first field of each line, so a frequency list will do."""
    words = [token for row in _rows(path) for token in (row[0] if unit == "char" else row[:1])]
    if not words:
        raise InputError("holds no words; write one a line", path)
    return words


def read_confusions(path: StrPath, unit: Unit) -> Confusions:
    """Each line is a token, then those that it is confused with, in either direction."""
    found: dict[str, dict[str, None]] = {}
    for row in _rows(path):
        head, *others = list("".join(row)) if unit == "char" else [word.lower() for word in row]
        for other in others:
            if other != head:
                found.setdefault(head, {})[other] = found.setdefault(other, {})[head] = None
    if not found:
        raise InputError("holds no confusion set; write a token and its confusions on each line", path)
    return {token: list(others) for token, others in found.items()}


def confusion_slips(sets: Mapping[str, Confusions], token: str, index: int, weight: float) -> Iterator[Slip]:
    for category, confusions in sets.items():
        if others := confusions.get(token.lower()):
            cased = [other.capitalize() for other in others] if token.istitle() else others
            yield Slip(weight, index, index + 1, cased, category)
