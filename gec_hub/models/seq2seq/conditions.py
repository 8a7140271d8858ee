"""What the encoder reads and the decoders write: Kanemoto and Aso's conditions, and the plain corrector."""

from typing import Literal, NamedTuple

from gec_hub.core import InputError
from gec_hub.text.japanese import reading

CORRECT, READ = "訂正: ", "読み: "
CORRECTED, READING = "訂正文: ", "読み方: "


class Condition(NamedTuple):
    title: str
    reads: bool = False
    """Whether the source's reading follows it."""
    writes: Literal["joined", "decoder", "task"] | None = None
    """Where the correction's reading is learnt: after the correction, by a second decoder, or as a task."""
    weight: float = 1.0
    """The factor on the second decoder's loss."""
    source_prefix: str = CORRECT
    target_prefix: str = CORRECTED

    def source(self, text: str) -> str:
        return self.source_prefix + text + (f" {READ}{reading(text)}" if self.reads else "")

    def target(self, text: str) -> str:
        return self.target_prefix + text + (f" {reading_target(text)}" if self.writes == "joined" else "")


def reading_target(text: str) -> str:
    return READING + reading(text)


CONDITIONS = {
    "1": Condition("baseline"),
    "2": Condition("text2(fix+yomi)", writes="joined"),
    "3": Condition("text2{fix, yomi}", writes="decoder"),
    "3'": Condition("text2{fix, yomi(0.5)}", writes="decoder", weight=0.5),
    "4": Condition("text2fix+text2yomi", writes="task"),
    "5": Condition("(text+yomi)2fix", reads=True),
    "6": Condition("(text+yomi)2(fix+yomi)", reads=True, writes="joined"),
    "7": Condition("(text+yomi)2{fix, yomi}", reads=True, writes="decoder"),
    "7'": Condition("(text+yomi)2{fix, yomi(0.5)}", reads=True, writes="decoder", weight=0.5),
}


def condition_name(given: object) -> str:
    """The prime may be written as an apostrophe, or as `p`, which a shell needs no quotes for."""
    name = str(given).translate(str.maketrans("′’p", "'''"))
    if name not in CONDITIONS:
        raise InputError(f"unknown condition {given!r}; choose from {', '.join(CONDITIONS)}")
    return name


def get_condition(name: str | None, prefix: str) -> Condition:
    return CONDITIONS[name] if name else Condition("plain", source_prefix=prefix, target_prefix="")
