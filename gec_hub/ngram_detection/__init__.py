"""Guan's Chinese error detectors: a sentence is wrong if its n-grams are unseen in clean text, or rare."""

from gec_hub.ngram_detection.building import Sources, build
from gec_hub.ngram_detection.detector import NgramDetector, load
from gec_hub.ngram_detection.ensembles import Ensemble, search
from gec_hub.ngram_detection.labelled import corrected_side, open_labelled
from gec_hub.ngram_detection.variants import RULES, VARIANTS

__all__ = [
    "RULES",
    "VARIANTS",
    "Ensemble",
    "NgramDetector",
    "Sources",
    "build",
    "corrected_side",
    "load",
    "open_labelled",
    "search",
]
