"""Published GECToR checkpoints (Omelianchuk et al. 2020), in the Hub's layout or in Grammarly's."""

from gec_hub.models.gector.checkpoints import load
from gec_hub.models.gector.corrector import Gector

__all__ = ["Gector", "load"]
