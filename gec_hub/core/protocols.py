"""What a system must offer to be run over documents, scored, or used in search.

Both protocols take a batch of tokenised sentences and return, for each, edits whose offsets index
its tokens. `language` and `unit` say how raw text is to be tokenised for the system.
"""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from gec_hub.core.edit import Edit
from gec_hub.core.example import Unit


@runtime_checkable
class Corrector(Protocol):
    """A system that corrects tokenised sentences. It reads the `language` with this code, by `unit`."""

    language: str
    unit: Unit

    def correct(self, sentences: Sequence[Sequence[str]]) -> list[list[Edit]]:
        """Sorted edits that do not overlap. A replacement's tokens are separated by spaces.

        Args:
            sentences: A batch of sentences, each as its tokens. The edits' offsets index these.
        """


@runtime_checkable
class Detector(Protocol):
    """A system that flags errors in tokenised sentences. `language` and `unit` are as for a Corrector."""

    language: str
    unit: Unit

    def detect(self, sentences: Sequence[Sequence[str]]) -> list[list[Edit]]:
        """Sorted spans with no replacement, each with its probability as `confidence` where known.

        Args:
            sentences: A batch of sentences, each as its tokens. The edits' offsets index these.
        """
