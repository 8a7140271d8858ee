"""A source with its references."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from gec_hub.core.edit import Edit, apply_edits, apply_to_tokens

Language = str
LANGUAGES = ("en", "ja", "zh")

Unit = Literal["word", "char"]


class Reference(NamedTuple):
    """One annotator's view of a source: corrected text, gold edits, or both.

    `edits=()` means "annotated as correct"; `edits=None` means that only the text is known.
    """

    text: str | None = None
    edits: tuple[Edit, ...] | None = None
    annotator: int = 0


class Example(NamedTuple):
    """A source and one reference per annotator. With no references it is not annotated.

    With `unit="word"` the text is tokenised and edit offsets index `source.split()`. With
    `unit="char"` the text is as written and offsets are code points.
    """

    id: str
    source: str
    references: tuple[Reference, ...] = ()
    language: str = "en"
    unit: Unit = "word"
    metadata: Mapping[str, Any] = MappingProxyType({})

    def corrected(self, reference: Reference) -> str:
        """One of its references as text. A flagged span stays as it is."""
        if reference.text is not None:
            return reference.text
        if self.unit == "word":
            return " ".join(apply_to_tokens(self.source.split(), reference.edits or ()))
        return apply_edits(self.source, reference.edits or ())
