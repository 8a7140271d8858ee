"""A source with its references."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from gec_hub.core.edit import Edit, apply_edits, apply_to_tokens

Unit = Literal["word", "char"]


class Reference(NamedTuple):
    """One annotator's view of a source: corrected text, gold edits, or both.

    Args:
        text: The corrected text, if the corpus gives it.
        edits: The gold edits. `()` means "annotated as correct", and `None` that only the text is known.
        annotator: The annotator's number.
    """

    text: str | None = None
    edits: tuple[Edit, ...] | None = None
    annotator: int = 0


class Example(NamedTuple):
    """A source and one reference per annotator.

    Args:
        id: Its name in the corpus.
        source: The text as its author wrote it.
        references: With none, it is not annotated.
        language: An ISO 639 code.
        unit: With `word` the text is tokenised and edit offsets index `source.split()`. With `char` the text
            is as written and offsets are code points.
        metadata: Whatever else the corpus says of it.
    """

    id: str
    source: str
    references: tuple[Reference, ...] = ()
    language: str = "en"
    unit: Unit = "word"
    metadata: Mapping[str, Any] = MappingProxyType({})

    def corrected(self, reference: Reference) -> str:
        """One of its references as text. A flagged span stays as it is.

        Args:
            reference: One of `references`.
        """
        if reference.text is not None:
            return reference.text
        if self.unit == "word":
            return " ".join(apply_to_tokens(self.source.split(), reference.edits or ()))
        return apply_edits(self.source, reference.edits or ())
