"""Filtering an English-Japanese corpus, and studying surprisal as a measure of fluency (Tamura et al.)."""

from gec_hub.filtering.rules import PAPER_DOMAINS, Rules
from gec_hub.filtering.run import Fluency, filter_corpus

__all__ = ["PAPER_DOMAINS", "Fluency", "Rules", "filter_corpus"]
