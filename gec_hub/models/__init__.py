"""The neural model families, and what they share. Importing a family registers its Auto classes."""

from importlib import import_module
from typing import TYPE_CHECKING

from gec_hub.core import InputError
from gec_hub.core.extras import naming_extras

if TYPE_CHECKING:
    from gec_hub.models.family import Family

# A family's `model_type` is its name here after "gec-". Its module calls the class `FAMILY`.
FAMILIES = {
    "bilstm-detector": "gec_hub.models.bilstm",
    "decoder-only": "gec_hub.models.decoder_only",
    "encoder-detector": "gec_hub.models.encoder_detector.family",
    "impara": "gec_hub.models.impara.family",
    "seq2seq": "gec_hub.models.seq2seq",
    "tagger": "gec_hub.models.tagger.family",
    "unmt": "gec_hub.models.unmt",
}
# The families that also predict without torch. Each module calls its class `PREDICTOR`.
PREDICTORS = {
    "encoder-detector": "gec_hub.models.encoder_detector.predictor",
    "tagger": "gec_hub.models.tagger.predictor",
}


@naming_extras()
def get_family(name: str) -> "type[Family]":
    if name not in FAMILIES:
        raise InputError(f"unknown model family {name!r}; choose from {', '.join(FAMILIES)}")
    return import_module(FAMILIES[name]).FAMILY
