"""Statistics, scores, signatures and significance. Nothing here imports torch."""

from gec_hub.metrics.gold import Gold
from gec_hub.metrics.gold_input import load_gold
from gec_hub.metrics.hypothesis import Checked, check_hypothesis
from gec_hub.metrics.registry import METRICS
from gec_hub.metrics.scorer import Scorer
from gec_hub.metrics.significance import paired_p, paired_p_values

__all__ = [
    "METRICS",
    "Checked",
    "Gold",
    "Scorer",
    "check_hypothesis",
    "load_gold",
    "paired_p",
    "paired_p_values",
]
