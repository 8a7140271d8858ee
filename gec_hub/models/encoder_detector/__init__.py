"""The detection head on any Hub encoder."""

from gec_hub.models.encoder_detector.family import EncoderDetector
from gec_hub.models.encoder_detector.model import EncoderDetectorConfig, EncoderDetectorModel

__all__ = ["FAMILY", "EncoderDetector", "EncoderDetectorConfig", "EncoderDetectorModel"]

FAMILY = EncoderDetector
