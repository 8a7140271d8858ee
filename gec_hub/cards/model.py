"""A model's card: the Hub's metadata, with `model-index`, and the text."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import EvalResult, ModelCardData
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from gec_hub.core import Result, check_format, percent

RECORD_FORMAT = 1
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
    settings: dict[str, dict[str, float]] | None = None
    """Named settings of the thresholds."""
    held_out: bool = False
    """Whether validation and test sentences were looked for. Each source has `left_out` or `shared` them."""


def _text(value: object) -> str:
    """Names stay text, inside a table too."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split()))


def with_setting(name: str, result: Result) -> str:
    """A name, with the named setting at which the result was scored."""
    setting = result.metadata.get("setting")
    return f"{name} ({setting})" if setting else name


def data_name(result: Result) -> str:
    """The data, with what tells this result from the model's others on it."""
    if "iteration" in result.metadata:
        return f"{result.task}, iteration {result.metadata['iteration']}"
    return with_setting(str(result.task), result)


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
                    dataset_type=re.sub(r"\W+", "-", data_name(result)).strip("-").lower(),
                    dataset_name=data_name(result),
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
    environment.filters |= {"text": _text, "percent": percent, "data_name": data_name}
    template = environment.get_template("model.md.jinja")
    return template.render(
        metadata=_metadata(record, results), results=results, rates=_RATES, **record._asdict()
    )


def write(folder: Path, record: Record, results: Sequence[Result], **more: Any) -> None:
    """Write the card, and the two files that it is made from. `more` joins the record in `training.json`."""
    training = {"format": RECORD_FORMAT, **record._asdict(), **more}
    files = {
        "training.json": json.dumps(training, ensure_ascii=False, indent=1) + "\n",
        "results.jsonl": "".join(json.dumps(each.to_dict(), ensure_ascii=False) + "\n" for each in results),
        "README.md": render(record, results),
    }
    for name, content in files.items():
        (folder / name).write_text(content, "utf-8")


def read(folder: Path) -> tuple[Record, list[Result]]:
    """What `write` made a card from."""
    training = json.loads((folder / "training.json").read_bytes())
    check_format(training["format"], RECORD_FORMAT, "training record", folder)
    lines = (folder / "results.jsonl").read_text("utf-8").splitlines()
    record = Record(**{key: training[key] for key in Record._fields if key in training})
    return record, [Result.from_dict(json.loads(line)) for line in lines]
