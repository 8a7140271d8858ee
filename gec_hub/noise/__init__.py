"""Synthetic errors: seeded, typed, and one sentence at a time."""

from gec_hub.noise.clean import clean_sentences
from gec_hub.noise.noiser import Noiser, NoiseSettings

__all__ = ["NoiseSettings", "Noiser", "clean_sentences"]
