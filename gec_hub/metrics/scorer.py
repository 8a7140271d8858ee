"""One gold, some metrics, any number of systems."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from gec_hub.core import InputError, Result, Score, Signature
from gec_hub.core.version import __version__
from gec_hub.formats.lines import StrPath
from gec_hub.metrics import significance
from gec_hub.metrics.base import Metric
from gec_hub.metrics.char_f import CharF
from gec_hub.metrics.detection import Cged, SentenceDetection, TokenDetection
from gec_hub.metrics.errant.metric import Errant
from gec_hub.metrics.gleu import Gleu
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import Checked, check_hypothesis
from gec_hub.metrics.m2.metric import M2

METRICS: dict[str, type[Metric]] = {
    metric.name: metric for metric in (M2, Errant, Gleu, CharF, TokenDetection, SentenceDetection, Cged)
}

MetricChoice = str | Sequence[str] | Mapping[str, Mapping[str, Any]]


def option_names(metric: str) -> list[str]:
    if metric not in METRICS:
        raise InputError(f"unknown metric {metric!r}; choose from {', '.join(METRICS)}")
    return list(METRICS[metric].__init__.__kwdefaults__ or ())


def default_metric(gold: object) -> str:
    """M² for a gold file, and GLEU+ where there are only references."""
    return "m2" if gold else "gleu"


def share_options(
    metrics: Mapping[str, Mapping[str, Any]], options: Mapping[str, Any]
) -> dict[str, dict[str, Any]]:
    """Add each option to the metrics that have it."""
    shared = {name: dict(own) for name, own in metrics.items()}
    for option, value in options.items():
        takers = [name for name in metrics if option in option_names(name)]
        # An option that none has goes to all, so that building the metric reports it.
        for name in takers or metrics:
            shared[name][option] = value
    return shared


def _build(name: str, gold: Gold, options: Mapping[str, Any]) -> Metric:
    known = option_names(name)
    for option in options:
        if option not in known:
            raise InputError(f"{name} has no option {option!r}; it has {', '.join(known) or 'none'}")
    return METRICS[name](gold, **options)


def _fields(fields: Mapping[str, Any]) -> str:
    def text(value: Any) -> Any:
        return ("no", "yes")[value] if isinstance(value, bool) else value

    return "|".join(f"{key}:{text(value)}" for key, value in fields.items())


@contextmanager
def _naming(name: StrPath) -> Iterator[None]:
    """Metrics know a faulty line's number, but not its file."""
    try:
        yield
    except InputError as error:
        if error.path is None and error.line:
            raise type(error)(error.message, name, error.line) from None
        raise


class Scorer:
    """`metrics` is names, or `{name: options}`. `remarks` go into each signature's provenance.

    With `as_is`, hypotheses are never retokenised, nor refused for being shifted. With `submission`,
    they are read as `check_hypothesis` reads an entry in a shared task.
    """

    def __init__(
        self,
        gold: Gold,
        metrics: MetricChoice,
        as_is: bool = False,
        remarks: Mapping[str, Any] | None = None,
        *,
        submission: bool = False,
    ):
        names = [metrics] if isinstance(metrics, str) else metrics
        options = metrics if isinstance(metrics, Mapping) else {}
        if not names:
            raise InputError(f"name a metric: {', '.join(METRICS)}")
        self.gold, self.as_is, self.remarks = gold, as_is, remarks or {}
        self.submission = submission
        self.metrics = {name: _build(name, gold, options.get(name) or {}) for name in names}
        self.signatures = {
            name: f"{name}|{_fields({'version': metric.version, **metric.options})}"
            for name, metric in self.metrics.items()
        }

    def score(
        self,
        hypothesis: Sequence[Any],
        system: str = "hypothesis",
        bootstrap: int = 0,
        sentences: bool = False,
    ) -> Result:
        """Score a file's lines; or for detection, a list of labels or one flag for each sentence."""
        return self.score_all([(system, hypothesis)], bootstrap, sentences)[0]

    def score_all(
        self, systems: Sequence[tuple[str, Sequence[Any]]], bootstrap: int = 0, sentences: bool = False
    ) -> list[Result]:
        """Score named hypotheses. All are checked before any is scored, and they share what work they can."""
        checked = [(name, self.check(hypothesis, name)) for name, hypothesis in systems]
        return self.score_checked(checked, bootstrap, sentences)

    def score_checked(
        self,
        systems: Sequence[tuple[str, Mapping[str, Checked]]],
        bootstrap: int = 0,
        sentences: bool = False,
    ) -> list[Result]:
        """Score what `check` has returned for each named system."""
        for metric in self.metrics.values():
            try:
                metric.prepare([by_kind[metric.hypothesis_kind] for _, by_kind in systems])
            except InputError:
                break  # Scoring meets the same fault again, and names the system.
        results = []
        for system, by_kind in systems:
            with _naming(system):
                scores = {
                    name: self._score(metric, by_kind[metric.hypothesis_kind], bootstrap, sentences)
                    for name, metric in self.metrics.items()
                }
            notes = dict.fromkeys(note for one in by_kind.values() for note in one.notes)
            results.append(Result(system, scores, notes=tuple(notes)))
        return results

    def check(self, hypothesis: Sequence[Any], name: str = "hypothesis") -> dict[str, Checked]:
        """The hypothesis as the metrics read it, for each of their kinds."""
        gold, kinds = self.gold, dict.fromkeys(metric.hypothesis_kind for metric in self.metrics.values())
        return {
            kind: check_hypothesis(
                gold.sources,
                hypothesis,
                kind,
                name,
                gold.ids,
                self.as_is,
                gold.guides,
                submission=self.submission,
            )
            for kind in kinds
        }

    def _score(self, metric: Metric, checked: Checked, bootstrap: int, sentences: bool) -> Score:
        statistics = metric.statistics(checked)
        value, details, by_type = metric.summarise(statistics)
        samples = significance.bootstrap(metric, statistics, bootstrap) if bootstrap else ()
        provenance = {"retokenised": checked.retokenised, **metric.provenance(checked), **self.remarks}
        if bootstrap:
            provenance |= {"bootstrap": bootstrap, "seed": significance.SEED}
        return Score(
            label=metric.label,
            value=value,
            signature=Signature(
                self.signatures[metric.name], _fields({**provenance, "gec_hub": __version__})
            ),
            details=details,
            by_type=by_type,
            interval=significance.interval(samples) if samples else None,
            samples=samples,
            sentences=tuple(metric.sentences(statistics)) if sentences else (),
        )
