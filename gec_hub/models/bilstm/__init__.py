"""The BiLSTM detector of Arai (2020), after Rei and Yannakoudakis (2016)."""

from gec_hub.models.bilstm.family import BiLstmDetector
from gec_hub.models.bilstm.model import BiLstmDetectorConfig, BiLstmDetectorModel

__all__ = ["FAMILY", "BiLstmDetector", "BiLstmDetectorConfig", "BiLstmDetectorModel"]

FAMILY = BiLstmDetector
