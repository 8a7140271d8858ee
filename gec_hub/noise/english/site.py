"""One token in its sentence, with the ways to get it wrong."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from gec_hub.lexicon import match_case
from gec_hub.noise.english.lexicon import forms
from gec_hub.noise.english.parts import parts_of_speech
from gec_hub.noise.slip import Slip


class Site:
    def __init__(self, tokens: Sequence[str], tags: Sequence[str], index: int):
        self.tokens, self.tags, self.index = tokens, tags, index
        self.token, self.tag = tokens[index], tags[index]
        self.word = self.token.lower()
        self.before, self.after = self.tag_at(-1), self.tag_at(1)

    def tag_at(self, offset: int) -> str:
        index = self.index + offset
        return self.tags[index] if 0 <= index < len(self.tags) else "PUNCT"

    def word_at(self, offset: int) -> str:
        index = self.index + offset
        return self.tokens[index].lower() if 0 <= index < len(self.tokens) else ""

    def form(self, tag: str) -> str:
        return forms(self.word).get(tag, self.word)

    def replace(self, weight: float, category: str, *choices: str, length: int = 1) -> Slip:
        model = "A" if self.index == 0 and self.token == "I" else self.token
        cased = [match_case(choice, model) for choice in choices if choice != self.word]
        return Slip(weight, self.index, self.index + length, cased, category)

    def rewrite(self, weight: float, category: str, draw: Callable[[Random], str]) -> Slip:
        def cased(random: Random) -> str:
            return match_case(draw(random), self.token)

        return Slip(weight, self.index, self.index + 1, cased, category)

    def drop(self, weight: float, category: str) -> Slip:
        if self.index == 0 and len(self.tokens) > 1:
            return Slip(weight, 0, 2, [match_case(self.tokens[1], self.token[0].replace("I", "A"))], category)
        return Slip(weight, self.index, self.index + 1, [""], category)

    def insert(self, weight: float, category: str, *choices: str) -> Slip:
        """Put one of `choices` before this token."""
        if self.index == 0 and self.token[0].isupper():
            return Slip(
                weight, 0, 1, [f"{choice.capitalize()} {self._inside()}" for choice in choices], category
            )
        return Slip(weight, self.index, self.index, choices, category)

    def swap(self, weight: float) -> Slip:
        """Exchange this token with the next."""
        following = self.tokens[self.index + 1]
        if self.index == 0:
            following = match_case(following, self.token[0].replace("I", "A"))
        return Slip(weight, self.index, self.index + 2, [f"{following} {self._inside()}"], "WO")

    def _inside(self) -> str:
        """The token as it is written when it does not start the sentence."""
        return self.token if self.index or self.tag == "NAME" or self.token == "I" else self.word


def sites(tokens: Sequence[str]) -> Iterator[Site]:
    tags = parts_of_speech(tokens)
    return (Site(tokens, tags, index) for index in range(len(tokens)))
