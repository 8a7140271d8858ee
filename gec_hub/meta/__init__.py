"""Meta-evaluation: how well a metric agrees with people."""

from gec_hub.meta.agreement import Agreement, Estimate
from gec_hub.meta.evaluation import meta_evaluate
from gec_hub.meta.judgments import Judgments, read_judgments
from gec_hub.meta.seeda import read_seeda

__all__ = ["Agreement", "Estimate", "Judgments", "meta_evaluate", "read_judgments", "read_seeda"]
