"""What can happen to a token, and to the gap before it.

A token's tags are the four of `BASIC`, then its language's transformations, then one for each word
that may replace it. A gap's tags are KEEP and FLAG, then one for each word that may be inserted. FLAG
means "wrong, in a way that no tag mends". It is never applied: it takes the probability that would
otherwise go to a wrong edit.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gec_hub.core import Edit

BASIC = ("KEEP", "FLAG", "DELETE", "SWAP")
KEEP, FLAG, DELETE, SWAP = range(len(BASIC))
FIRST_INSERTION = FLAG + 1


class Change(NamedTuple):
    """Write `text` for `length` tokens."""

    text: str
    length: int
    category: str
    word: str = ""
    """What the masked LM is to judge, if `text` is only the part of a word that changes."""


class Grammar:
    """What the tagger knows of a language. This one knows nothing, which serves any language."""

    transformations: tuple[str, ...] = ()

    def transform(self, tokens: Sequence[str], index: int) -> Mapping[str, Change]:
        """The transformations that apply to a token, by name."""
        return {}

    def alike(self, token: str) -> Mapping[str, str]:
        """The tokens that this one is mistaken for, each with the way in which it is like them."""
        return {}

    def standard(self, tokens: Sequence[str]) -> Sequence[str]:
        """The sentence in the one script that the tagger reads, token for token."""
        return tokens

    def restore(self, tokens: Sequence[str], edits: list[Edit]) -> list[Edit]:
        """Edits of the standard form, in the sentence's own script."""
        return edits

    def category(self, wrong: str, right: str) -> str:
        return "OTHER" if any(map(str.isalnum, wrong + right)) else "PUNCT"

    def permits(self, tokens: Sequence[str], edit: Edit, thresholds: Mapping[str, float]) -> bool:
        """Whether an edit that passes the threshold may be made."""
        return True

    def fold(self, word: str, opens: bool) -> str:
        """The word as the vocabulary lists it. `opens` says that it starts the sentence."""
        return word

    def unfold(self, word: str, model: str) -> str:
        """A listed word, in the case of `model`."""
        return word

    def as_written(self, tokens: Sequence[str]) -> list[str]:
        """The tokens as the encoder is to read them."""
        return list(tokens)


class TagSet:
    def __init__(
        self,
        grammar: Grammar,
        replacements: Sequence[str],
        insertions: Sequence[str],
        transformations: Sequence[str] | None = None,
    ):
        """`transformations` are those of the grammar's that have a tag. By default all do."""
        self.grammar, self.replacements, self.insertions = grammar, replacements, insertions
        names = grammar.transformations if transformations is None else transformations
        self.first_word = len(BASIC) + len(names)
        self._transformation = {name: tag for tag, name in enumerate(names, len(BASIC))}
        self._replacement = {word: tag for tag, word in enumerate(replacements, self.first_word)}
        self._insertion = {word: tag for tag, word in enumerate(insertions, FIRST_INSERTION)}

    def changes(self, tokens: Sequence[str], index: int) -> dict[int, Change]:
        """The tags below `first_word` that can change this token, with what they make of it."""
        token, following = tokens[index], tokens[index + 1] if index + 1 < len(tokens) else ""
        made = self.grammar.transform(tokens, index)
        changes = {tag: change for name, change in made.items() if (tag := self._transformation.get(name))}
        changes[DELETE] = Change("", 1, self.grammar.category(token, ""))
        if following and following != token:
            if index == 0:
                following, token = self.grammar.unfold(following, token), self.grammar.fold(token, True)
            changes[SWAP] = Change(f"{following} {token}", 2, "WO")
        return changes

    def replacement(self, tag: int, tokens: Sequence[str], index: int) -> Change:
        word = self._cased(self.replacements[tag - self.first_word], tokens, index)
        return Change(word, 1, self.grammar.category(tokens[index], word))

    def insertion(self, tag: int, tokens: Sequence[str], index: int) -> Change:
        word = self._cased(self.insertions[tag - FIRST_INSERTION], tokens, index)
        return Change(word, 0, self.grammar.category("", word))

    def replacement_tag(self, word: str, index: int) -> int | None:
        return self._replacement.get(self.grammar.fold(word, index == 0))

    def insertion_tag(self, word: str, index: int) -> int | None:
        return self._insertion.get(self.grammar.fold(word, index == 0))

    def _cased(self, word: str, tokens: Sequence[str], index: int) -> str:
        return self.grammar.unfold(word, tokens[0]) if index == 0 else word
