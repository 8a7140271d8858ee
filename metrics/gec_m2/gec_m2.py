"""The `m2` metric of gec_hub, for `evaluate.load`."""

from gec_hub.hub import evaluate_metric


class GecM2(evaluate_metric.GecMetric):
    metric = "m2"
