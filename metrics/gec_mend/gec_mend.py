"""The `mend` metric of gec_hub, for `evaluate.load`."""

try:
    from gec_hub.hub import evaluate_metric
except ModuleNotFoundError as error:
    raise ImportError("this metric needs gec_hub; install it from its repository or wheel") from error


class GecMend(evaluate_metric.GecMetric):
    metric = "mend"
