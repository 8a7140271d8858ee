"""Token labels in the FCE and MultiGED layout: `token TAB c|i`, with a blank line between sentences."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath

_LABELS = {"c": False, "i": True}


class Labelled(NamedTuple):
    tokens: list[str]
    labels: list[bool]
    """True where the token is wrong."""
    line: int = 0


def parse_labels(lines: Iterable[str], name: StrPath | None = None) -> Iterator[Labelled]:
    sentence = None
    for number, text in enumerate(lines, 1):
        fields = text.split()
        if len(fields) > 2 and text.strip().count("\t") == 1 and text.rstrip()[-2] == "\t":
            # MultiGED has tokens such as `all '`. Without its space, it stays one token in a sentence.
            fields = ["".join(fields[:-1]), fields[-1]]
        if not fields:
            if sentence:
                yield sentence
            sentence = None
        elif len(fields) == 2 and fields[1] in _LABELS:
            sentence = sentence or Labelled([], [], number)
            sentence.tokens.append(fields[0].replace('\\"', '"'))
            sentence.labels.append(_LABELS[fields[1]])
        else:
            raise InputError("expected a token, a tab, and `c` (correct) or `i` (incorrect)", name, number)
    if sentence:
        yield sentence


def format_labels(tokens: Sequence[str], labels: Sequence[bool]) -> str:
    """One sentence and the blank line after it."""
    escaped = (token.replace('"', '\\"') for token in tokens)
    return "".join(f"{t}\t{'i' if wrong else 'c'}\n" for t, wrong in zip(escaped, labels, strict=True)) + "\n"
