"""The `gleu` metric of gec_hub, for `evaluate.load`."""

from gec_hub.hub import evaluate_metric


class GecGleu(evaluate_metric.GecMetric):
    metric = "gleu"
