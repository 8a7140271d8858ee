"""The `char_f` metric of gec_hub, for `evaluate.load`."""

from gec_hub.hub import evaluate_metric


class GecCharF(evaluate_metric.GecMetric):
    metric = "char_f"
