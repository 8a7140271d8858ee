"""Example search for learners (Arai 2020): see how others made, and fixed, your mistake."""

from gec_hub.retrieval.building import build
from gec_hub.retrieval.index import Index
from gec_hub.retrieval.search import Searcher

__all__ = ["Index", "Searcher", "build"]
