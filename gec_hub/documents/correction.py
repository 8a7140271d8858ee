"""What a proofreader returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gec_hub.core import Edit, apply_edits
from gec_hub.documents.reasons import reason
from gec_hub.documents.sentence import Sentence


@dataclass(frozen=True)
class Correction:
    """A text and its edits, which are sorted, never overlap, and index `source` in code points.

    Each is a whole correction, so any subset of them can go to `core.apply_edits`. Those of a detector have
    no replacement.

    Args:
        source: The text as it was given.
        edits: Its corrections, or a detector's flags.
        sentences: Each sentence that was read, with the same edits on its tokens.
    """

    source: str
    edits: list[Edit]
    sentences: Sequence[tuple[Sentence, list[Edit]]] = field(default=(), repr=False, compare=False)

    @cached_property
    def text(self) -> str:
        """The source with every edit applied."""
        return apply_edits(self.source, self.edits)

    def __str__(self) -> str:
        return self.text

    def reason(self, edit: Edit) -> str:
        """Why one of the edits is made, in a short English sentence.

        Args:
            edit: One of `edits`.
        """
        return reason(self.source, edit)

    def describe(self, edit: Edit) -> dict[str, Any]:
        """An edit as the command's JSON has it.

        Args:
            edit: One of `edits`.
        """
        return {
            "start": edit.start,
            "end": edit.end,
            "original": self.source[edit.start : edit.end],
            "replacement": edit.replacement,
            "type": edit.type,
            "confidence": edit.confidence,
            "reason": self.reason(edit),
        }

    def to_json(self) -> dict[str, Any]:
        """The source, the corrected text and the described edits."""
        return {"source": self.source, "text": self.text, "edits": [self.describe(e) for e in self.edits]}


def join(parts: Sequence[Correction]) -> Correction:
    """The corrections of consecutive chunks as one."""
    if len(parts) == 1:
        return parts[0]
    edits, offset = [], 0
    for part in parts:
        edits += [edit._replace(start=edit.start + offset, end=edit.end + offset) for edit in part.edits]
        offset += len(part.source)
    return Correction("".join(part.source for part in parts), edits)
