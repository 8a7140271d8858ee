"""A model's card: the Hub's metadata, with `model-index`, and the text."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import EvalResult, ModelCardData
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from gec_hub.core import Result, percent

_RATES = {
    "precision": "precision",
    "recall": "recall",
    "accuracy": "accuracy",
    "false_positive_rate": "false-positive rate",
}
_MARKUP = re.compile(r"[\\`*\[\]<>|&]|(?<!\w)_|_(?!\w)")


class Record(NamedTuple):
    """What a card says, apart from results. It is saved beside the model as `training.json`."""

    name: str
    summary: str
    description: str
    corrects: bool
    language: str
    licence: str
    base_model: str | None
    adapter: bool
    thresholds: dict[str, float]
    data: list[dict[str, Any]]
    """For each source: stage, name, sentences, noise, licence and citation."""
    limits: list[str]
    recipe: str
    steps: int
    """0 for a system that is not a neural network."""
    rows: int
    parameters: int
    cpu_seconds: float
    hardware: str
    versions: dict[str, str]


def _text(value: object) -> str:
    """Names stay text, inside a table too."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split()))


def _index(record: Record, results: Sequence[Result]) -> Iterator[EvalResult]:
    task = "grammatical-error-correction" if record.corrects else "grammatical-error-detection"
    for result in results:
        for metric, score in result.scores.items():
            figures = {metric: (score.label, score.value)}
            for key in filter(score.details.__contains__, _RATES):
                figures[f"{metric}_{key}"] = f"{score.label}: {_RATES[key]}", score.details[key]
            for kind, (name, value) in figures.items():
                yield EvalResult(
                    task_type=task,
                    dataset_type=re.sub(r"\W+", "-", str(result.task)).strip("-").lower(),
                    dataset_name=str(result.task),
                    dataset_split=result.metadata["role"],
                    metric_type=kind,
                    metric_name=name,
                    metric_value=round(100 * value, 2),
                )


def _metadata(record: Record, results: Sequence[Result]) -> str:
    data = ModelCardData(
        language=record.language,
        license=record.licence,
        library_name="transformers" if record.steps else "gec_hub",
        base_model=record.base_model,
        tags=[
            "gec_hub",
            "grammatical-error-correction" if record.corrects else "grammatical-error-detection",
        ],
        model_name=record.name,
        eval_results=list(_index(record, results)) or None,
    )
    if record.base_model:
        data["base_model_relation"] = "adapter" if record.adapter else "finetune"
    return data.to_yaml()


def render(record: Record, results: Sequence[Result]) -> str:
    """Each result's metadata has its `role`, validation or test, and its number of `sentences`."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"text": _text, "percent": percent}
    template = environment.get_template("model.md.jinja")
    return template.render(
        metadata=_metadata(record, results), results=results, rates=_RATES, **record._asdict()
    )
