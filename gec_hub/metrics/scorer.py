"""One gold, some metrics, any number of systems."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from gec_hub.core import InputError, Result, Score, Signature
from gec_hub.core.version import __version__
from gec_hub.formats.lines import StrPath
from gec_hub.metrics import significance
from gec_hub.metrics.base import Metric
from gec_hub.metrics.gold import Gold
from gec_hub.metrics.hypothesis import Checked, Given, check_hypothesis
from gec_hub.metrics.registry import METRICS, build_metric, get_metric

MetricChoice = str | Sequence[str] | Mapping[str, Mapping[str, Any]]
Groups = Mapping[str, Sequence[str]]
"""For each way to group the sentences, such as CEFR level, the group of each sentence."""


def default_metric(gold: object) -> str:
    """M² for a gold file, and GLEU+ where there are only references."""
    return "m2" if gold else "gleu"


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


def _by_group(metric: Metric, statistics: Any, labels: Sequence[str]) -> dict[str, float]:
    """The value of each group's sentences alone."""
    names, numbers = np.unique(metric.gold.require_one_each(list(labels), "groups"), return_inverse=True)
    return {
        str(name): float(
            metric.resample(statistics, np.flatnonzero(numbers == number).astype(np.int32)[None])[0]
        )
        for number, name in enumerate(names)
    }


def _sentences(
    metric: Metric, checked: Checked, statistics: Any, edits: bool
) -> tuple[Mapping[str, Any], ...]:
    rows = metric.sentences(statistics)
    counted = metric.edits(checked, statistics) if edits else None
    if counted is None:
        return tuple(rows)
    return tuple(
        {**row, "edits": [[*edit[:3], right] for edit, right in own]}
        for row, own in zip(rows, counted, strict=True)
    )


class Scorer:
    """Scores any number of systems against one gold, which it reads once.

    Args:
        gold: what to score against.
        metrics: a name, several, or `{name: options}`.
        as_is: take the lines exactly as they stand, and refuse none for what they say.
        remarks: what to add to each signature's provenance.
        retokenize: respace every line like its source, and not only those that plainly need it.
        column: the name or number of the output's column, where a hypothesis is a table.
        submission: read hypotheses as entries in a shared task, and say nothing of the gold.
        aligned: each line is known to be the plain answer to its source, so it is at most respaced.
    """

    def __init__(
        self,
        gold: Gold,
        metrics: MetricChoice,
        as_is: bool = False,
        remarks: Mapping[str, Any] | None = None,
        *,
        retokenize: bool = False,
        column: str | None = None,
        submission: bool = False,
        aligned: bool = False,
    ):
        names = [metrics] if isinstance(metrics, str) else metrics
        options = metrics if isinstance(metrics, Mapping) else {}
        if not names:
            raise InputError(f"name a metric: {', '.join(METRICS)}")
        if as_is and retokenize:
            raise InputError("--as-is and --retokenize ask for opposite things; give one of them")
        for name in names:
            if get_metric(name).needs_references and not gold.has_references:
                raise InputError(
                    f"{name} needs references; give --gold or --ref (`gold=` or `references=` in Python)"
                )
        self.gold, self.remarks, self._submission = gold, remarks or {}, submission
        self._check = partial(
            check_hypothesis,
            as_is=as_is,
            retokenize=retokenize,
            column=column,
            submission=submission,
            aligned=aligned,
        )
        self.metrics = {name: build_metric(name, gold, options.get(name) or {}) for name in names}
        self.signatures = {
            name: f"{name}|{_fields({'version': metric.version, **metric.options})}"
            for name, metric in self.metrics.items()
        }

    def score(
        self,
        hypothesis: Given,
        system: str = "hypothesis",
        bootstrap: int = 0,
        sentences: bool = False,
        *,
        groups: Groups | None = None,
    ) -> Result:
        """Score one system.

        Args:
            hypothesis: a file's lines, or a string or record for each sentence. For detection, it may be a
                list of labels or one flag for each.
            system: the name in the result and in messages.
            bootstrap: the number of resamples for a 95% interval and paired tests, such as 1000.
            sentences: whether to add each sentence's figures.
            groups: for each grouping, such as CEFR level, every sentence's group. They fill `by_group`.
        """
        return self.score_all([(system, hypothesis)], bootstrap, sentences, groups=groups)[0]

    def score_all(
        self,
        systems: Sequence[tuple[str, Given]],
        bootstrap: int = 0,
        sentences: bool = False,
        *,
        groups: Groups | None = None,
    ) -> list[Result]:
        """Score several systems. All are checked before any is scored, and they share what work they can.

        Args:
            systems: each system's name and hypothesis.
            bootstrap: as in `score`.
            sentences: as in `score`.
            groups: as in `score`.
        """
        checked = [(name, self.check(hypothesis, name)) for name, hypothesis in systems]
        return self.score_checked(checked, bootstrap, sentences, groups=groups)

    def check(self, hypothesis: Given, name: str = "hypothesis") -> dict[str, Checked]:
        """The hypothesis as the metrics read it, for each of their kinds."""
        gold, kinds = self.gold, dict.fromkeys(metric.hypothesis_kind for metric in self.metrics.values())
        return {
            kind: self._check(
                gold.sources, hypothesis, kind, name, gold.ids, guides=gold.guides, language=gold.language
            )
            for kind in kinds
        }

    def score_checked(
        self,
        systems: Sequence[tuple[str, Mapping[str, Checked]]],
        bootstrap: int = 0,
        sentences: bool = False,
        *,
        groups: Groups | None = None,
        edits: bool = False,
    ) -> list[Result]:
        """Score what `check` has returned for each named system.

        With `edits`, each sentence's figures list the edits that M² or ERRANT counted, as
        `[start, end, replacement, is_true_positive]`.
        """
        for metric in self.metrics.values():
            try:
                metric.prepare([by_kind[metric.hypothesis_kind] for _, by_kind in systems])
            except InputError:
                break  # Scoring meets the same fault again, and names the system.
        results = []
        for system, by_kind in systems:
            scores, notes = {}, [note for checked in by_kind.values() for note in checked.notes]
            for name, metric in self.metrics.items():
                checked = by_kind[metric.hypothesis_kind]
                with _naming(system):
                    statistics = metric.statistics(checked)
                    scores[name] = self._score(metric, checked, statistics, bootstrap)._replace(
                        sentences=_sentences(metric, checked, statistics, edits) if sentences else (),
                        by_group={
                            key: _by_group(metric, statistics, own) for key, own in (groups or {}).items()
                        },
                    )
                notes += () if self._submission else (*metric.notes(checked), *self.gold.notes)
            results.append(Result(system, scores, notes=tuple(dict.fromkeys(notes))))
        return results

    def _score(self, metric: Metric, checked: Checked, statistics: Any, bootstrap: int) -> Score:
        value, details, by_type = metric.summarise(statistics)
        categories = self.gold.categories
        if categories and by_type.keys() != set(categories):
            by_type = {
                name: {"value": own} for name, own in _by_group(metric, statistics, categories).items()
            }
        samples = significance.bootstrap(metric, statistics, bootstrap) if bootstrap else ()
        provenance = {
            "retokenised": checked.retokenised,
            **checked.provenance,
            **metric.provenance(checked),
            **self.remarks,
        }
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
        )
