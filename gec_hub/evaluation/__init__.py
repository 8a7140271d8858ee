"""Running any corrector or detector on benchmarks, and comparing the results."""

from gec_hub.evaluation.running import evaluate

__all__ = ["evaluate"]
