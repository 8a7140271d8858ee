"""What a language's rules give the noiser: the errors that a writer could make in one sentence."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from typing import NamedTuple, Protocol

Choices = Sequence[str] | Callable[[Random], str]


@dataclass(frozen=True)
class Candidates:
    """Spellings to draw among by weight, as the choices of a slip in characters. With none, it is false."""

    spellings: list[str]
    totals: list[float]

    @classmethod
    def of(cls, weights: Mapping[str, float]) -> "Candidates":
        return cls(list(weights), list(accumulate(weights.values())))

    def __bool__(self) -> bool:
        return bool(self.spellings)

    def __call__(self, random: Random) -> str:
        return " ".join(random.choices(self.spellings, cum_weights=self.totals)[0])


class Slip(NamedTuple):
    """The clean tokens [start, end) could be written as one of `choices`, tokens separated by spaces.

    `weight` is how likely that is, beside the sentence's other slips. Choices that are costly to
    list are given as a function that draws one.
    """

    weight: float
    start: int
    end: int
    choices: Choices
    category: str

    def draw(self, random: Random) -> str:
        return self.choices(random) if callable(self.choices) else random.choice(self.choices)


class Rules(Protocol):
    categories: tuple[str, ...]

    def slips(self, tokens: Sequence[str]) -> Iterable[Slip]: ...
