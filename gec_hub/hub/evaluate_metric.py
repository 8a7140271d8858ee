"""The metrics as `evaluate` modules.

evaluate stores its inputs in typed columns, and would coerce ragged references to the first row's
shape: "bcd" becomes ["b", "c", "d"]. So each value is stored as JSON, and comes back as it was given.
"""

import json
import logging
from collections.abc import Iterable
from os import PathLike
from typing import Any, ClassVar

import datasets
import evaluate

from gec_hub.core import InputError, Reference
from gec_hub.formats.lines import StrPath
from gec_hub.formats.m2 import format_block, read_m2
from gec_hub.hub.evaluate_registry import DETECTION_UNITS
from gec_hub.metrics.registry import metric_options
from gec_hub.tasks.scoring import score

logger = logging.getLogger(__name__)

_COLUMNS = ("sources", "predictions", "references")
_INPUTS = """
Args:
    sources: the uncorrected sentences.
    predictions: one corrected sentence for each source; for gec_detection, its labels.
        In a single `compute`, also whatever else `gec_hub.score` takes, such as a file or records with ids.
    references: for each source, a reference, a list of them, each annotator's gold edits, or an M2
        block. Or the path of an M2 file, or a split from `load_dataset`, and then no sources are needed.
        A reference-free metric takes none.
    task: a benchmark's name, in place of sources and references.
    by_type: also return the figures by error type. `categories` implies it.
    as_is, retokenize, column, language, bootstrap, sentences, categories: as in `gec_hub.score`.
{options}Returns:
    `value`, the metric's other figures (such as `precision` and `recall`), and `signature`.
"""


class _Printable:
    """`Trainer.log_metrics` pads every value to one width, which a plain list or dict refuses."""

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


class _List(_Printable, list[Any]):
    pass


class _Dict(_Printable, dict[str, Any]):
    pass


def _printable(value: Any) -> Any:
    return _List(value) if isinstance(value, list) else _Dict(value) if isinstance(value, dict) else value


def _plain(value: Any) -> Any:
    if isinstance(value, Reference):
        return value._asdict()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _blocks(path: StrPath) -> list[str]:
    return [format_block(block) for block in read_m2(path)]


def _encode(column: str, values: Iterable[Any]) -> list[str]:
    if isinstance(values, str):
        raise InputError(f"`{column}` must be a list with one entry for each sentence, not one string")
    return [json.dumps(_plain(value)) for value in values]


class GecMetric(evaluate.Metric):
    metric: ClassVar[str]

    def _info(self) -> evaluate.MetricInfo:
        options = [option for option in metric_options(self.metric).values() if option.description]
        return evaluate.MetricInfo(
            description=f"The {self.metric} metric for grammatical error correction, from gec_hub.",
            citation="",
            inputs_description=_INPUTS.format(options="".join(f"    {o.name}: {o.help}.\n" for o in options)),
            features=datasets.Features(dict.fromkeys(_COLUMNS, datasets.Value("string"))),
            license="Apache-2.0",
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None, sources: Any = None) -> None:
        """Add sentences to score at the next `compute`."""
        if isinstance(references, str | PathLike):
            references = _blocks(references)
        given = dict(zip(_COLUMNS, (sources, predictions, references), strict=True))
        columns = {name: _encode(name, values) for name, values in given.items() if values is not None}
        sizes = {name: len(values) for name, values in columns.items()}
        if predictions is None or len(set(sizes.values())) > 1:
            counts = ", ".join(f"{size} {name}" for name, size in sizes.items())
            raise InputError(
                f"there are {counts}; give one prediction, source and reference entry a sentence"
            )
        super().add_batch(**{name: columns.get(name, ["null"] * sizes["predictions"]) for name in _COLUMNS})

    def add(
        self, *, prediction: Any = None, reference: Any = None, sources: Any = None, source: Any = None
    ) -> None:
        """Add one sentence to score at the next `compute`."""
        self.add_batch(predictions=[prediction], references=[reference], sources=[source or sources])

    def compute(
        self, *, predictions: Any = None, references: Any = None, sources: Any = None, **options: Any
    ) -> Any:
        """Score these sentences and those added before."""
        if predictions is not None and self.writer is None and self.num_process == 1:
            # With nothing to gather there is nothing to store, and the inputs need not line up yet.
            return self._score(predictions, sources, references, **options)
        return super().compute(predictions=predictions, references=references, sources=sources, **options)

    def _compute(self, sources: Any, predictions: Any, references: Any, **options: Any) -> dict[str, Any]:
        def decoded(column: list[str]) -> list[Any]:
            return json.loads(f"[{','.join(column)}]")

        sources, references = (
            None if all(value == "null" for value in column) else decoded(column)
            for column in (sources, references)
        )
        return self._score(decoded(predictions), sources, references, **options)

    def _score(
        self, predictions: Any, sources: Any, references: Any, by_type: bool = False, **options: Any
    ) -> dict[str, Any]:
        metric = self.metric
        if not isinstance(predictions, str | PathLike | dict):
            predictions = [_plain(value) for value in predictions]
        if metric == "detection":
            by_sentence = all(isinstance(value, int) for value in predictions)
            unit = options.pop("unit", "sentence" if by_sentence else "token")
            if unit not in DETECTION_UNITS:
                raise InputError(f"unknown unit {unit!r}; choose from {', '.join(DETECTION_UNITS)}")
            metric = DETECTION_UNITS[unit]
        if isinstance(references, str | PathLike) and not isinstance(sources, str | PathLike):
            references = _blocks(references)
        elif isinstance(references, datasets.Dataset):
            options["gold"], sources, references = references, None, None
        result = score(
            predictions,
            metric=metric,
            sources=sources,
            references=references,
            system="predictions",
            **options,
        )
        for note in result.notes:
            logger.warning("predictions: %s", note)
        record = result.main.to_dict(samples=False)
        if not by_type and options.get("categories") is None:
            record.pop("by_type", None)
        return {name: _printable(value) for name, value in record.items()}
