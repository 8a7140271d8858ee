"""Language models: n-gram counts, Kneser-Ney models, causal Hub models, and surprisal from any of them."""

from gec_hub.lm.automaton import step
from gec_hub.lm.counts import NgramCounts
from gec_hub.lm.encoder import Encoder, read_classes
from gec_hub.lm.loading import load
from gec_hub.lm.ngram import NgramModel
from gec_hub.lm.protocol import LanguageModel, Scores

__all__ = ["Encoder", "LanguageModel", "NgramCounts", "NgramModel", "Scores", "load", "read_classes", "step"]
