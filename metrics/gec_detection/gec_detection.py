"""The `detection` metric of gec_hub, for `evaluate.load`."""

from gec_hub.hub import evaluate_metric


class GecDetection(evaluate_metric.GecMetric):
    metric = "detection"
