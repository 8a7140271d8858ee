"""Combining systems' outputs without a gold standard: by voting on edits, or by minimum Bayes risk."""

from gec_hub.combination.lines import combine
from gec_hub.combination.voting import vote

__all__ = ["combine", "vote"]
