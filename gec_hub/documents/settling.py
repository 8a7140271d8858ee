"""Correct each sentence until the system has no more to change, so that a second run changes nothing."""

from collections.abc import Callable, Sequence

from gec_hub.core import Edit, Unit, apply_to_tokens
from gec_hub.documents import placement
from gec_hub.documents.grouping import corrections
from gec_hub.documents.guards import is_misreading
from gec_hub.documents.sentence import Sentence, sentences_of
from gec_hub.documents.stages import compose
from gec_hub.documents.terms import Terms
from gec_hub.text import diff

ROUNDS = 8

Predict = Callable[[Sequence[tuple[str, ...]]], list[list[Edit]]]


class Draft:
    """A sentence on its way to being correct. `edits` lead from the original's tokens to the `parts`."""

    def __init__(self, sentence: Sentence, unit: Unit, terms: Terms, reserved: str):
        self.original, self.unit, self.terms, self.reserved = sentence, unit, terms, frozenset(reserved)
        self.parts = [sentence]
        """The sentence as it would now be read, which may be as several. Empty once it is settled."""
        self.history: dict[tuple[str, ...], list[Edit]] = {sentence.words: []}
        self.edits: list[Edit] = []

    def revise(self, proposals: Sequence[list[Edit]]) -> None:
        """Take a round of edits, one list for each part. A wording that comes back is kept."""
        accepted = [self._accept(part, edits) for part, edits in zip(self.parts, proposals, strict=True)]
        parts, self.parts = self.parts, []
        if not any(accepted):
            return
        self.edits = self._composed(parts, accepted)
        for part, edits in zip(parts, accepted, strict=True):
            self.parts += self._reread(part, edits) if edits else [part]
        words = tuple(word for part in self.parts for word in part.words)
        if words in self.history:
            self.edits, self.parts = self.history[words], []
        self.history.setdefault(words, self.edits)

    def _accept(self, sentence: Sentence, edits: Sequence[Edit]) -> list[Edit]:
        """A correction is made whole or not at all."""
        if not edits:
            return []
        groups = corrections(sentence, [edit for edit in edits if edit.replacement is not None])
        allowed = [group for group in groups if not any(self._bars(sentence, edit) for edit in group)]
        return [edit for group in placement.placeable(sentence, allowed) for edit in group]

    def _bars(self, sentence: Sentence, edit: Edit) -> bool:
        text = "".join([*sentence.words[edit.start : edit.end], edit.replacement or ""])
        return (
            not self.reserved.isdisjoint(text)
            or is_misreading(sentence, edit)
            or self.terms.defend(sentence, edit)
        )

    def _composed(self, parts: Sequence[Sentence], accepted: Sequence[list[Edit]]) -> list[Edit]:
        words: list[str] = []
        later: list[Edit] = []
        for part, edits in zip(parts, accepted, strict=True):
            later += [
                edit._replace(start=edit.start + len(words), end=edit.end + len(words)) for edit in edits
            ]
            words += part.words
        source = self.original.words
        # Written out, the last round's words may have been tokenised anew, as "well", "-" and "known" are.
        earlier = compose(source, self.edits, diff(apply_to_tokens(source, self.edits), words))
        return compose(source, earlier, later)

    def _reread(self, sentence: Sentence, edits: Sequence[Edit]) -> list[Sentence]:
        bare = sentence.bare()
        splices = [placed.splice for placed in placement.place(bare, corrections(bare, edits))]
        passage = bare.passage.edited(splices)
        return list(sentences_of(passage.text, passage, sentence.language, self.unit))


def settle(predict: Predict, drafts: Sequence[Draft], rounds: int) -> list[list[Edit]]:
    """Each sentence's edits. One that never settles gets those of its first round."""
    active, first = list(drafts), dict[Draft, list[Edit]]()
    for _ in range(rounds):
        found = iter(predict([part.words for draft in active for part in draft.parts]))
        for draft in active:
            draft.revise([next(found) for _ in draft.parts])
            first.setdefault(draft, draft.edits)
        if not (active := [draft for draft in active if draft.parts]):
            break
    return [first[draft] if draft.parts else draft.edits for draft in drafts]
