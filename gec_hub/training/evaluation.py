"""Validation, threshold tuning and testing, with the public metrics."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from gec_hub.core import Edit, Example, InputError, Result, Unit, apply_edits, apply_to_tokens, token_labels
from gec_hub.metrics import METRICS, Gold, Scorer
from gec_hub.models.family import Family, Thresholds
from gec_hub.tasks import get_task
from gec_hub.text import Token
from gec_hub.text.tokens import locate
from gec_hub.training import pairs
from gec_hub.training.recipe import Evaluation
from gec_hub.training.sources import Reader, label

Predictions = Mapping[tuple[str, ...], list[Edit]]


def predict(
    family: Family, sets: Sequence["Benchmark"], settings: Sequence[Thresholds] = ({},)
) -> list[Predictions]:
    """For each setting, the edits of every sentence in the sets."""
    sentences = [sentence for each in sets for sentence in each.sentences]
    return [dict(zip(sentences, found, strict=True)) for found in family.run(sentences, settings)]


def _text(example: Example, source: Sequence[Token], edits: Sequence[Edit], unit: Unit) -> str:
    if example.unit == unit == "word" or (example.language == "en" and unit == "word"):
        return " ".join(apply_to_tokens([token.text for token in source], edits))
    joined = (
        edit._replace(replacement=edit.replacement and edit.replacement.replace(" ", "")) for edit in edits
    )
    return apply_edits(example.source, pairs.in_characters(joined, source))


def _labels(example: Example, source: Sequence[Token], edits: Sequence[Edit], gold: str) -> list[bool]:
    """The labels of the gold's tokens, which need not be the model's."""
    words = gold.split()
    if words != [token.text for token in source]:
        edits = pairs.on_tokens(pairs.in_characters(edits, source), locate(words, example.source))
    return token_labels(len(words), edits)


class Benchmark:
    """One validation or test set, with a scorer for each of its metrics."""

    def __init__(self, spec: Evaluation, reader: Reader, corrects: bool):
        self.spec, self.unit = spec, reader.unit
        self.name = spec.name or spec.task or label(spec)
        if spec.task:
            task = get_task(spec.task)
            gold, metrics, remarks = task.gold(reader.data_dir), spec.metrics or task.metrics, task.remarks
            unit: Unit = "char" if gold.tokenizer else "word"
            self.examples = [Example("", source, (), task.language, unit) for source in gold.sources]
        else:
            gold, metrics, remarks = None, spec.metrics, {}
            self.examples = reader.examples(spec)
        self.tokens = [pairs.tokens(example.source, example, self.unit) for example in self.examples]
        self.sentences = [tuple(token.text for token in tokens) for tokens in self.tokens]
        # A half-trained model may write anything, but never shifts its lines.
        as_is = self.examples[0].unit == self.unit
        kinds = {name: self._kind(name, corrects) for name in metrics}
        self.scorers = {
            name: Scorer(gold or self._gold(kind), {name: metrics[name]}, as_is, remarks)
            for name, kind in kinds.items()
        }

        if spec.figure != "value":
            self.figure(self.score({sentence: [] for sentence in self.sentences}))

    def _kind(self, metric: str, corrects: bool) -> str:
        kinds = ("labels", "flags", "text") if corrects else ("labels", "flags")
        usable = [name for name in METRICS if METRICS[name].hypothesis_kind in kinds]
        if metric not in usable:
            raise InputError(
                f"{self.name}: this family cannot be scored by {metric!r}; choose from {', '.join(usable)}"
            )
        return METRICS[metric].hypothesis_kind

    def _gold(self, kind: str) -> Gold:
        if kind == "text":
            return Gold.from_examples(self.examples)
        if kind == "flags":
            flags = [
                all(pairs.is_wrong(example, ref) for ref in example.references) for example in self.examples
            ]
            return Gold.from_flags([example.source for example in self.examples], flags)
        first = [pairs.to_pair(example, example.references[0], self.unit) for example in self.examples]
        return Gold.from_labels(
            [list(p.source) for p in first], [token_labels(len(p.source), p.edits) for p in first]
        )

    def _hypothesis(self, kind: str, gold: Gold, found: Sequence[list[Edit]]) -> list[Any]:
        if kind == "flags":
            return [bool(edits) for edits in found]
        if kind == "labels":
            return list(map(_labels, self.examples, self.tokens, found, gold.tokenized))
        return [_text(*each, self.unit) for each in zip(self.examples, self.tokens, found, strict=True)]

    def score(self, predictions: Predictions, system: str = "model", bootstrap: int = 0) -> Result:
        found = [predictions[sentence] for sentence in self.sentences]
        scores: dict[str, Any] = {}
        for name, scorer in self.scorers.items():
            hypothesis = self._hypothesis(METRICS[name].hypothesis_kind, scorer.gold, found)
            scores |= scorer.score(hypothesis, system=system, bootstrap=bootstrap).scores
        return Result(system, scores, self.name, metadata={"sentences": len(found)})

    def figure(self, result: Result) -> float:
        figures = {"value": result.main.value, **result.main.details}
        if self.spec.figure not in figures:
            raise InputError(
                f"{self.name} has no figure {self.spec.figure!r}; choose from {', '.join(figures)}"
            )
        return figures[self.spec.figure]


class Choice(NamedTuple):
    objective: float
    thresholds: Thresholds
    results: list[Result]
    figures: dict[str, float]


def choose(family: Family, sets: Sequence[Benchmark], grid: Mapping[str, Sequence[float]]) -> Choice:
    """The grid's thresholds with the highest weighted sum of figures. An empty grid keeps the model's."""
    settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    found = predict(family, sets, settings)
    choices = []
    for setting, predictions in zip(settings, found, strict=True):
        results = [each.score(predictions) for each in sets]
        figures = [each.figure(result) for each, result in zip(sets, results, strict=True)]
        objective = sum(each.spec.weight * figure for each, figure in zip(sets, figures, strict=True))
        names = [
            f"{each.name} {next(iter(each.scorers))} {each.spec.figure}".removesuffix(" value")
            for each in sets
        ]
        choices.append(
            Choice(objective, setting, results, {**dict(zip(names, figures, strict=True)), **setting})
        )
    return max(choices, key=lambda choice: choice.objective)
