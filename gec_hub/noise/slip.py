"""What a language's rules give the noiser: the errors that a writer could make in one sentence."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import NamedTuple, Protocol

Choices = Sequence[str] | Callable[[Random], str]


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
