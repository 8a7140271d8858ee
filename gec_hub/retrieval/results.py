"""What a search returns. `dataclasses.asdict` of an Answer is the JSON API's reply."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from gec_hub.text import get_language

Kind = Literal["error", "hint", "picked"]
Checked = Literal["model", "examples", "partly", "no"]
_VERDICTS = {"hint": "is sometimes corrected", "error": "looks wrong", "picked": "as others had it corrected"}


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
    Without `same_words`, the counts and pairs are those of the same kind of mistake in other words.
    """

    original: str
    correction: str
    start: int
    end: int
    count: int
    count_in_context: int
    score: float
    pairs: list[Pair]
    same_words: bool = True

    @property
    def times(self) -> str:
        times = "once" if self.count == 1 else f"{self.count:,} times"
        return "no example" if not self.count else times if self.same_words else f"{times} with other words"


@dataclass(frozen=True)
class Place:
    """Words of the query: an error, a hint that learners often had them corrected, or the user's pick.

    `groups` are the corrections that learners had there, which need not suit the query. Only where `fixed`
    is the first of them the answer, and `reason` may then say why. The paper's algorithm gives ungrouped
    `pairs` instead.
    """

    kind: Kind
    start: int
    end: int
    text: str
    groups: list[Group]
    pairs: list[Pair]
    fixed: bool = False
    reason: str | None = None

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
    """`checked` says what looked for errors. It is `no` or `partly` where text is in another language."""

    query: str
    language: str
    words: list[tuple[int, int]]
    places: list[Place]
    usages: list[Usage]
    checked: Checked

    @property
    def note(self) -> str:
        """What a learner must know to read the answer rightly."""
        name = get_language(self.language).name
        if self.checked == "no":
            return f"This does not look like {name}, so it cannot be checked here."
        if self.checked == "partly":
            return f"Some of this does not look like {name}, and that part cannot be checked here."
        if len(self.words) < 2:
            return ""
        is_marked = any(place.kind == "error" or place.fixed for place in self.places)
        if self.checked == "examples":
            limit = f"No corrector is loaded for {name}, so only mistakes that the examples share are found."
            return limit if is_marked else f"{limit} None was."
        return "" if is_marked else "No sure mistake was found, though some may have been missed."
