"""Sentences to run any corrector or detector on, and the metrics that judge what it makes of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import Any, NamedTuple, Self, TypedDict, Unpack

from gec_hub.core import (
    Corrector,
    Detector,
    Edit,
    Example,
    InputError,
    Result,
    Unit,
    apply_edits,
    apply_to_tokens,
    token_labels,
)
from gec_hub.formats.lines import StrPath
from gec_hub.metrics import Gold, Scorer
from gec_hub.metrics.registry import get_metric
from gec_hub.tasks import pairs
from gec_hub.tasks.task import Task
from gec_hub.text import Token, get_language
from gec_hub.text.tokens import locate, split_on_spaces

Metrics = Mapping[str, Mapping[str, Any]]
"""Options by metric name. The first metric is the one that ranks."""


class Reading(TypedDict, total=False):
    """The options of `Scorer` that say how a system's file is read."""

    as_is: bool
    retokenize: bool
    column: str | None


class Output(NamedTuple):
    """What a system made of one sentence."""

    source: str
    """The sentence as the system was given it."""
    edits: Sequence[Edit]
    """In the code points of `source`."""
    text: str


class Benchmark:
    """A set to tune or test on. Make one with `from_task`, `from_examples` or `naming.open_benchmark`.

    Systems get the words of `tokenized` sources, except in a language written without spaces, where the
    word boundaries are the gold's own. With `raw`, they get each sentence as a user would type it, through
    all that a `Proofreader` does to a document.
    """

    def __init__(
        self,
        name: str,
        language: str,
        sources: Sequence[str],
        tokenized: bool,
        corrections: Iterable[str],
        golds: Mapping[str, Gold],
        metrics: Metrics,
        remarks: Mapping[str, str] | None = None,
        raw: bool = False,
    ):
        self.name, self.language, self.metrics, self.raw = name, get_language(language), metrics, raw
        self.tokenized = tokenized and self.language.spaced
        self.segmented = tokenized and not self.language.spaced
        self.sources = ["".join(line.split()) if self.segmented else line for line in sources]
        self._corrections, self._golds, self._remarks = corrections, golds, remarks or {}
        self._tokens = cache(self._tokenize)

    @classmethod
    def from_task(
        cls, task: Task, data_dir: StrPath | None = None, metrics: Metrics | None = None, raw: bool = False
    ) -> Self:
        gold, metrics = task.gold(data_dir), metrics or task.metrics
        return cls(
            task.name,
            task.language,
            gold.sources,
            gold.tokenizer is None,
            _corrections(gold),
            dict.fromkeys(metrics, gold),
            metrics,
            task.remarks,
            raw,
        )

    @classmethod
    def from_examples(
        cls,
        name: str,
        examples: Sequence[Example],
        metrics: Metrics,
        unit: Unit | None = None,
        raw: bool = False,
    ) -> Self:
        """`unit` is what detection labels are on: by default, the language's usual unit."""
        language, sources = get_language(examples[0].language), [example.source for example in examples]
        gold = cache(lambda kind: _gold(kind, examples, unit or language.unit).in_language(language.code))
        return cls(
            name,
            language.code,
            sources,
            examples[0].unit == "word" or (not language.spaced and Gold(sources).tokenizer is None),
            [own.text for example in examples for own in example.references if own.text],
            {metric: gold(_kind(metric)) for metric in metrics},
            metrics,
            raw=raw,
        )

    @cached_property
    def texts(self) -> list[str]:
        """Every source and correction: what a system must not have learnt from."""
        return [*self.sources, *self._corrections]

    @property
    def scorer(self) -> Scorer:
        """Of the first metric."""
        return self._scorers[0]

    @property
    def signatures(self) -> list[str]:
        """Of each metric, with its options and the gold's hash."""
        return [signature for scorer in self._scorers for signature in scorer.signatures.values()]

    def check(self, system: str, corrects: bool) -> None:
        """Refuse metrics that cannot score this system on this gold, before it is trained or run."""
        if not corrects and (metrics := needs_corrections(self.metrics)):
            raise InputError(
                f"{self.name}: {system} only detects errors, so it cannot be scored by {metrics[0]!r}; "
                "choose the metric detection or sentence_detection"
            )
        _ = self._scorers

    def sentences(self, unit: Unit) -> list[list[str]]:
        """The tokens that a system of this unit is given."""
        return [[token.text for token in tokens] for tokens in self._tokens(unit)]

    def outputs(self, found: Sequence[Sequence[Edit]], unit: Unit) -> list[Output]:
        """From each sentence's edits on its `sentences(unit)`."""
        outputs = []
        for source, tokens, edits in zip(self.sources, self._tokens(unit), found, strict=True):
            placed = pairs.in_characters(edits, tokens)
            if self.language.spaced and unit == "word":
                text = " ".join(apply_to_tokens([token.text for token in tokens], edits))
            else:
                text = apply_edits(source, map(_closed_up, placed))
            outputs.append(Output(source, placed, text))
        return outputs

    def run(self, system: Corrector | Detector) -> list[Output]:
        if not self.raw:
            predict = system.correct if isinstance(system, Corrector) else system.detect
            return self.outputs(predict(self.sentences(system.unit)), system.unit)
        from gec_hub.documents import Proofreader

        typed = [self.language.join(line.split()) if self.tokenized else line for line in self.sources]
        reader = Proofreader(system)
        found = reader.correct(typed) if isinstance(system, Corrector) else reader.detect(typed)
        return [Output(each.source, each.edits, each.text) for each in found]

    def score(self, outputs: Sequence[Output], system: str = "model", bootstrap: int = 0) -> Result:
        return self._joined(
            [each.score(_hypothesis(each, outputs), system, bootstrap) for each in self._scorers]
        )

    def score_files(
        self,
        files: Sequence[tuple[str, Sequence[str]]],
        bootstrap: int = 0,
        groups: Mapping[str, Sequence[str]] | None = None,
        **reading: Unpack[Reading],
    ) -> list[Result]:
        """Score the lines of named files, which are checked and read as `gec-hub score` reads them.

        `groups` has a label for each sentence under each key, to break the scores down by.
        """
        scorers = (
            Scorer(self._golds[name], {name: own}, remarks=self._remarks, **reading)
            for name, own in self.metrics.items()
        )
        by_metric = [scorer.score_all(files, bootstrap, groups=groups) for scorer in scorers]
        return list(map(self._joined, zip(*by_metric, strict=True)))

    def _joined(self, results: Sequence[Result]) -> Result:
        scores = {name: score for result in results for name, score in result.scores.items()}
        notes = dict.fromkeys(note for result in results for note in result.notes)
        return Result(results[0].system, scores, self.name, tuple(notes), {"sentences": len(self.sources)})

    def _tokenize(self, unit: Unit) -> list[list[Token]]:
        if self.tokenized and unit == "word":
            return list(map(split_on_spaces, self.sources))
        return [self.language.tokenize(source, unit) for source in self.sources]

    @cached_property
    def _scorers(self) -> list[Scorer]:
        spaced_alike = (self.tokenized and not self.raw) if self.language.spaced else not self.segmented
        remarks = {**self._remarks, **({"input": "raw"} if self.raw else {})}
        return [
            Scorer(self._golds[name], {name: options}, spaced_alike, remarks, aligned=True)
            for name, options in self.metrics.items()
        ]


def _hypothesis(scorer: Scorer, outputs: Sequence[Output]) -> list[Any]:
    """The outputs in the form that the scorer's one metric takes."""
    [metric] = scorer.metrics.values()
    if metric.hypothesis_kind == "flags":
        return [bool(output.edits) for output in outputs]
    if metric.hypothesis_kind == "labels":
        return list(map(_labels, outputs, scorer.gold.tokenized))
    if metric.hypothesis_kind == "cged":
        return [list(map(_diagnosis, output.edits)) for output in outputs]
    return [output.text for output in outputs]


def needs_corrections(metrics: Metrics) -> list[str]:
    """The metrics that score corrected text."""
    return [metric for metric in metrics if _kind(metric) == "text"]


def _kind(metric: str) -> str:
    return get_metric(metric).hypothesis_kind


def _gold(kind: str, examples: Sequence[Example], unit: Unit) -> Gold:
    if kind == "flags":
        flags = [all(pairs.is_wrong(example, own) for own in example.references) for example in examples]
        return Gold.from_flags([example.source for example in examples], flags)
    if kind == "labels":
        first = [pairs.aligned(example, example.references[0], unit) for example in examples]
        labels = [token_labels(len(source), edits) for source, _, edits in first]
        return Gold.from_labels([source for source, _, _ in first], labels)
    return Gold.from_examples(examples)


def _corrections(gold: Gold) -> Iterator[str]:
    if gold.given_text or gold.given_blocks:
        yield from chain.from_iterable(gold.references)


def _closed_up(edit: Edit) -> Edit:
    return edit._replace(replacement=edit.replacement and edit.replacement.replace(" ", ""))


def _labels(output: Output, tokenized: str) -> list[bool]:
    """The labels of the gold's tokens, which need not be the system's."""
    words = locate(tokenized.split(), output.source)
    return token_labels(len(words), pairs.on_tokens(output.edits, words))


def _diagnosis(edit: Edit) -> tuple[int, int, str]:
    """CGED's missing, redundant or wrongly selected characters, counted from 1."""
    kind = "M" if edit.start == edit.end else "R" if edit.replacement == "" else "S"
    return edit.start + 1, max(edit.end, edit.start + 1), kind
