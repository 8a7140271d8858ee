"""What a search returns. `dataclasses.asdict` of an Answer is the JSON API's reply."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

Kind = Literal["error", "doubt", "hint", "picked"]
_VERDICTS = {
    "hint": "is sometimes corrected",
    "error": "looks wrong",
    "doubt": "is worth checking",
    "picked": "as others had it corrected",
}


@dataclass(frozen=True)
class Marked:
    """A sentence and the spans to show in bold, in code points. An empty span is where words are missing."""

    text: str
    spans: list[tuple[int, int]]

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The text in order, each piece with whether it is bold."""
        position = 0
        for start, end in self.spans:
            yield self.text[position:start], False
            yield self.text[start:end], True
            position = max(position, end)
        yield self.text[position:], False


@dataclass(frozen=True)
class Pair:
    id: int
    source: Marked
    correction: Marked


@dataclass(frozen=True)
class Group:
    """One correction, which would replace [start, end) of the query, and pairs that had it.

    `count` is how often the corpus has it, and `count_in_context` how often beside a word of the query.
    """

    original: str
    correction: str
    start: int
    end: int
    count: int
    count_in_context: int
    score: float
    pairs: list[Pair]

    @property
    def times(self) -> str:
        return "once" if self.count == 1 else f"{self.count:,} times"


@dataclass(frozen=True)
class Place:
    """Words of the query: a detected error, the index's own doubt or fainter hint, or the user's pick.

    Corrections come in `groups`. The paper's algorithm gives ungrouped `pairs` instead.
    """

    kind: Kind
    start: int
    end: int
    text: str
    groups: list[Group]
    pairs: list[Pair]

    @property
    def verdict(self) -> str:
        return _VERDICTS[self.kind]


@dataclass(frozen=True)
class Usage:
    """A correct sentence, with the words that it shares with the query marked."""

    id: int
    sentence: Marked


@dataclass(frozen=True)
class Answer:
    query: str
    language: str
    words: list[tuple[int, int]]
    places: list[Place]
    usages: list[Usage]
