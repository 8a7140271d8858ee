"""The types and errors that every other package shares."""

from gec_hub.core.batches import batched, is_launch
from gec_hub.core.edit import Edit, apply_edits, apply_to_tokens, token_labels
from gec_hub.core.errors import GecError, InputError, LimitError, MissingExtraError, check_format
from gec_hub.core.example import Example, Reference, Unit
from gec_hub.core.protocols import Corrector, Detector
from gec_hub.core.result import Result, Score, Signature, percent

__all__ = [
    "Corrector",
    "Detector",
    "Edit",
    "Example",
    "GecError",
    "InputError",
    "LimitError",
    "MissingExtraError",
    "Reference",
    "Result",
    "Score",
    "Signature",
    "Unit",
    "apply_edits",
    "apply_to_tokens",
    "batched",
    "check_format",
    "is_launch",
    "percent",
    "token_labels",
]
