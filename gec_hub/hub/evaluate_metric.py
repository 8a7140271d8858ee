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
from gec_hub.formats.m2 import format_block, read_m2
from gec_hub.tasks.scoring import score

logger = logging.getLogger(__name__)

_COLUMNS = ("sources", "predictions", "references")
_DETECTION = {"token": "detection", "sentence": "sentence_detection", "cged": "cged"}
_INPUTS = """
Args:
    sources: the uncorrected sentences.
    predictions: one corrected sentence for each source; for gec_detection, its labels.
    references: for each source, a reference, a list of them, each annotator's gold edits, or an M2
        block. Or the path of an M2 file, and then no sources are needed.
    task: a benchmark's name, in place of sources and references.
    as_is, bootstrap, sentences, categories, and the metric's options: as in `gec_hub.score`.
Returns:
    `value`, the metric's other figures (such as `precision` and `recall`), and `signature`.
"""


def _plain(value: Any) -> Any:
    if isinstance(value, Reference):
        return value._asdict()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _encode(column: str, values: Iterable[Any]) -> list[str]:
    if isinstance(values, str):
        raise InputError(f"`{column}` must be a list with one entry for each sentence, not one string")
    return [json.dumps(_plain(value)) for value in values]


class GecMetric(evaluate.Metric):
    metric: ClassVar[str]

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description=f"The {self.metric} metric for grammatical error correction, from gec_hub.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features(dict.fromkeys(_COLUMNS, datasets.Value("string"))),
            license="Apache-2.0",
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None, sources: Any = None) -> None:
        """Add sentences to score at the next `compute`."""
        if isinstance(references, str | PathLike):
            references = [format_block(block) for block in read_m2(references)]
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
        return super().compute(predictions=predictions, references=references, sources=sources, **options)

    def _compute(self, sources: Any, predictions: Any, references: Any, **options: Any) -> dict[str, Any]:
        sources, predictions, references = (
            json.loads(f"[{','.join(column)}]") for column in (sources, predictions, references)
        )
        metric = self.metric
        if metric == "detection":
            by_sentence = all(isinstance(value, int) for value in predictions)
            unit = options.pop("unit", "sentence" if by_sentence else "token")
            if unit not in _DETECTION:
                raise InputError(f"unknown unit {unit!r}; choose from {', '.join(_DETECTION)}")
            metric = _DETECTION[unit]
        given = {"sources": sources, "references": references}
        given = {name: values for name, values in given.items() if any(v is not None for v in values)}
        result = score(predictions, metric=metric, system="predictions", **given, **options)
        for note in result.notes:
            logger.warning("predictions: %s", note)
        return result.main.to_dict(samples=False)
