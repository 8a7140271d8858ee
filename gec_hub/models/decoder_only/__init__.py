"""A decoder-only language model as a corrector: prompted as it is, or tuned."""

from gec_hub.models.decoder_only.family import DecoderOnly
from gec_hub.models.decoder_only.model import DecoderOnlyConfig, DecoderOnlyModel

__all__ = ["FAMILY", "DecoderOnly", "DecoderOnlyConfig", "DecoderOnlyModel"]

FAMILY = DecoderOnly
