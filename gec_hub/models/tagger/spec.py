"""All that a saved tagger says of itself. The defaults are those of taggers saved before a field existed."""

from dataclasses import dataclass, field
from typing import ClassVar

from gec_hub.models.spec import EncoderSpec

THRESHOLDS = {
    "threshold": 0.5,
    # A sentence is left alone unless this many errors are expected in it, or one edit is `certain`.
    "sentence": 0.0,
    "certain": 0.9,
    # Edits this `near` may be two ways to mend one error, as in "a books" or "the boys goes". So one that is
    # not `sure` waits for the next pass.
    "near": 3,
    "sure": 0.7,
    # Changes of case, spacing and punctuation are often a matter of style.
    "style": 0.5,
    # Headings, dates and signatures are right without a full stop, so only this many tokens get one.
    "unfinished": 7,
}
OFFSETS = {
    # The logits that each edit starts at. A word's falls with the logarithm of its rank.
    "transformation": -4.0,
    "replacement": -6.0,
    "replacement_slope": 0.5,
    "insertion": -3.0,
    "insertion_slope": 1.3,
    # How far a tag first trusts the masked LM, and what such a tag gets back.
    "trust": 0.3,
    "trusting": 3.0,
}
UNLIKE, SAME = "unlike", "same"
RELATIONS = {
    "tone": 3.0, "syllable": 2.5, "accent": 1.0, "letter": -1.0,
    "reading": 2.0, "script": 1.0, "voice": 2.0, "key": 1.0,
    "shape": 1.0, UNLIKE: -3.0, SAME: -50.0,
}  # fmt: skip
"""What a character's logit starts with, by how it is like the one that it would replace."""
RESCORING = {"tagger": 0.65, "n-grams": 0.29, "longer": 1.53, "shorter": -1.04, "run": -0.36, "bias": -2.94}
"""What each adds to the log odds that an edit is right. A recipe's `ngrams.fit` fits them afresh."""


@dataclass(kw_only=True, repr=False)
class TaggerSpec(EncoderSpec):
    default_thresholds: ClassVar[dict[str, float]] = THRESHOLDS

    transformations: list[str] = field(default_factory=list)
    replacements: list[str] = field(default_factory=list)
    insertions: list[str] = field(default_factory=list)
    own_weights: int | None = None
    """Only the first so many replacements have weights of their own. The masked LM alone ranks the others."""
    relations: list[str] = field(default_factory=list)
    """The ways in which a replacement may be like the token. Each has the logit it starts at in `offsets`."""
    running_text: bool = False
    """Whether the encoder reads characters in its own subwords, and not one at a time."""
    passes: int = 4
    offsets: dict[str, float] = field(default_factory=OFFSETS.copy)
    ngrams: int = 0
    """The entries of the head's table of counts, which rescores edits if it has any."""
    rescoring: dict[str, float] = field(default_factory=RESCORING.copy)
