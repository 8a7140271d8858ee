"""The one table of metrics. A class is imported when it is asked for, so it may live in any layer.

The command reads every class to make its flags, so a metric's module imports nothing heavy at its top.
"""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from gec_hub.core import InputError
from gec_hub.metrics.base import Metric
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.options import Option, options_of

_CLASSES = {
    "m2": "metrics.m2.metric:M2",
    "errant": "metrics.errant.metric:Errant",
    "gleu": "metrics.gleu:Gleu",
    "char_f": "metrics.char_f:CharF",
    "detection": "metrics.detection:TokenDetection",
    "sentence_detection": "metrics.detection:SentenceDetection",
    "cged": "metrics.cged:Cged",
    "changed": "metrics.changed:Changed",
    "sighan": "metrics.sighan:Sighan",
    "cherrant": "metrics.cherrant.metric:Cherrant",
    "green": "metrics.green:Green",
    "scribendi": "neural_metrics.scribendi:Scribendi",
    "pt_m2": "neural_metrics.pt:PtM2",
    "pt_errant": "neural_metrics.pt:PtErrant",
    "impara": "neural_metrics.impara:Impara",
    "mend": "neural_metrics.mend.metric:Mend",
}


class _Metrics(Mapping[str, type[Metric]]):
    def __getitem__(self, name: str) -> type[Metric]:
        module, _, attribute = _CLASSES[name].partition(":")
        metric: type[Metric] = getattr(import_module(f"gec_hub.{module}"), attribute)
        return metric

    def __contains__(self, name: object) -> bool:
        return name in _CLASSES

    def __iter__(self) -> Iterator[str]:
        return iter(_CLASSES)

    def __len__(self) -> int:
        return len(_CLASSES)


METRICS: Mapping[str, type[Metric]] = _Metrics()


def get_metric(name: str) -> type[Metric]:
    if name not in METRICS:
        raise InputError(f"unknown metric {name!r}; choose from {', '.join(METRICS)}")
    return METRICS[name]


def metric_options(name: str) -> dict[str, Option]:
    return options_of(get_metric(name).__init__)


def check_options(name: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options in their declared types. An unknown name or a wrong value is refused."""
    known = metric_options(name)
    for option in options:
        if option not in known:
            raise InputError(f"{name} has no option {option!r}; it has {', '.join(known) or 'none'}")
    return {option: known[option].checked(value) for option, value in options.items()}


def build_metric(name: str, gold: Gold, options: Mapping[str, Any]) -> Metric:
    return get_metric(name)(gold, **check_options(name, options))


def share_options(
    metrics: Mapping[str, Mapping[str, Any]], options: Mapping[str, Any]
) -> dict[str, dict[str, Any]]:
    """Add each option to the metrics that have it."""
    shared = {name: dict(own) for name, own in metrics.items()}
    for option, value in options.items():
        takers = [name for name in metrics if option in metric_options(name)]
        # An option that none has goes to all, so that building the metric reports it.
        for name in takers or metrics:
            shared[name][option] = value
    return shared
