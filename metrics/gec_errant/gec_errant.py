"""The `errant` metric of gec_hub, for `evaluate.load`."""

from gec_hub.hub import evaluate_metric


class GecErrant(evaluate_metric.GecMetric):
    metric = "errant"
