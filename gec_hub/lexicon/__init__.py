"""English word tables, which a model can carry with it, and the word forms that follow from them."""

from gec_hub.lexicon.morphology import FORMS, Morphology, WordClasses
from gec_hub.lexicon.tables import Tables, installed

__all__ = ["FORMS", "Morphology", "Tables", "WordClasses", "installed"]
