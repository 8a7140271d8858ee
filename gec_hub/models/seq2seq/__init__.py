"""The encoder-decoder corrector, with the readings and second decoder of Kanemoto and Aso."""

from gec_hub.models.seq2seq.family import Seq2Seq
from gec_hub.models.seq2seq.model import Seq2SeqConfig, Seq2SeqModel

__all__ = ["FAMILY", "Seq2Seq", "Seq2SeqConfig", "Seq2SeqModel"]

FAMILY = Seq2Seq
