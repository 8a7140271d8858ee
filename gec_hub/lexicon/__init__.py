"""Tables of words and characters, which a model can carry with it, and what follows from them."""

from gec_hub.lexicon.likeness import Likeness, grouped
from gec_hub.lexicon.morphology import FORMS, Morphology, WordClasses, match_case
from gec_hub.lexicon.tables import Tables, installed

__all__ = ["FORMS", "Likeness", "Morphology", "Tables", "WordClasses", "grouped", "installed", "match_case"]
