"""Run any Corrector or Detector over raw documents, and map its edits back to the original."""

from gec_hub.documents.correction import Correction
from gec_hub.documents.proofreader import Proofreader
from gec_hub.documents.reading import as_read
from gec_hub.documents.stages import Stages, compose

__all__ = ["Correction", "Proofreader", "Stages", "as_read", "compose"]
