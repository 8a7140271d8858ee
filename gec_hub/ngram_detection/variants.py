"""The nine detectors of the paper's table 3, and the rules by which each can flag a sentence."""

from typing import NamedTuple

RULES = ("unseen", "smoothed", "length")
"""`unseen`: some n-gram has a count of zero. `smoothed`: the mean shortfall is above a threshold.
`length`: an error is likelier than not, given the sentence's length, its unseen n-grams and its shortfall."""


class Variant(NamedTuple):
    dictionary: str | None
    """The jieba dictionary that splits words, `small` or `large`. Without one, the units are characters."""
    added: bool = False
    thesaurus: bool = False
    names: tuple[str, ...] = ()
    """The kinds of name that are replaced by their tag."""

    @property
    def order(self) -> int:
        return 2 if self.dictionary else 3

    @property
    def table(self) -> str:
        """The folder of its counts and model. The thesaurus is applied at lookup, so it needs no other."""
        return "-".join([self.dictionary or "characters", *["added"] * self.added, *self.names]).lower()

    def __str__(self) -> str:
        parts = [f"{self.dictionary} dictionary" if self.dictionary else "character trigrams"]
        parts += ["added corpus"] * self.added + ["thesaurus"] * self.thesaurus + ["+".join(self.names)]
        return ", ".join(filter(None, parts))


VARIANTS = {
    1: Variant("small"),
    2: Variant("small", added=True),
    3: Variant("small", thesaurus=True),
    4: Variant("small", names=("PER",)),
    5: Variant("large"),
    6: Variant("large", added=True),
    7: Variant("large", thesaurus=True),
    8: Variant("large", names=("PER", "LOC", "ORG")),
    9: Variant(None),
}
