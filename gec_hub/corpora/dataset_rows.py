"""From the rows of `load_dataset` back to Examples."""

from collections.abc import Mapping
from typing import Any

from gec_hub.core import Edit, Example, Reference


def _edit(fields: Mapping[str, Any]) -> Edit:
    return Edit(**{**fields, "alternatives": tuple(fields["alternatives"])})


def to_example(row: Mapping[str, Any]) -> Example:
    """A dataset's row as an Example.

    Args:
        row: One row from `load_dataset`, or from an exported folder.
    """
    references = tuple(
        Reference(text, None if edits is None else tuple(map(_edit, edits)), annotator)
        for text, edits, annotator in zip(row["references"], row["edits"], row["annotators"], strict=True)
    )
    return Example(row["id"], row["source"], references, row["language"], row["unit"], row["metadata"])
