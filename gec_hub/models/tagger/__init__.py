"""The edit tagger: keep, delete, insert, replace and inflect, in a few passes (Omelianchuk et al. 2020)."""

from gec_hub.models.tagger.family import Tagger
from gec_hub.models.tagger.model import TaggerConfig, TaggerModel

FAMILY = Tagger

__all__ = ["FAMILY", "Tagger", "TaggerConfig", "TaggerModel"]
