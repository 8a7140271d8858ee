"""A set to tune or test on, and its scores as sums over sentences, which is what MERT needs."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from gec_hub.core import Corrector, InputError, Result, Unit, apply_to_tokens
from gec_hub.metrics import METRICS, Checked, Gold, Scorer
from gec_hub.metrics.counts import CountMetric
from gec_hub.metrics.gleu import gleu_of
from gec_hub.text import tokenize

Tokens = Sequence[str]


class Benchmark:
    """Gold and its metrics; the first counts. English is scored tokenised, and the rest as written."""

    def __init__(
        self,
        name: str,
        gold: Gold,
        metrics: Mapping[str, Mapping[str, Any]],
        remarks: Mapping[str, str] | None = None,
    ):
        if METRICS[next(iter(metrics))].hypothesis_kind != "text":
            raise InputError(f"{name} scores detection; name a correction task, or a file with corrections")
        self.name, self.language, self.metrics = name, gold.language, metrics
        self.gold = Gold.from_examples(gold.examples()) if gold.tokenizer == "en" else gold
        self.segmented = self.language != "en" and gold.tokenizer is None
        self.scorer = Scorer(self.gold, metrics, not self.segmented, remarks)

    def tokens(self, line: str, unit: Unit = "word") -> list[str]:
        if self.language == "en":
            return line.split()
        return [token.text for token in tokenize("".join(line.split()), self.language, unit)]

    def line(self, tokens: Tokens) -> str:
        return (" " if self.language == "en" else "").join(tokens)

    @cached_property
    def sentences(self) -> list[list[str]]:
        return list(map(self.tokens, self.gold.sources))

    def score(self, lines: Sequence[str], system: str) -> Result:
        result = self.scorer.score(lines, system)
        return result._replace(task=self.name, metadata={"sentences": len(lines)})

    def run(self, corrector: Corrector, system: str) -> Result:
        sentences = [self.tokens(source, corrector.unit) for source in self.gold.sources]
        corrected = map(apply_to_tokens, sentences, corrector.correct(sentences))
        return self.score(list(map(self.line, corrected)), system)

    def _rebuilt(
        self, name: str, sources: Sequence[Tokens], references: Sequence[Sequence[Tokens]]
    ) -> "Benchmark":
        gold = Gold.from_text(
            map(self.line, sources), [list(map(self.line, own)) for own in references], as_is=True
        )
        return Benchmark(name, gold, self.metrics)

    def by_characters(self) -> "Benchmark":
        """Segmented gold without its word boundaries, which a system's n-best lists do not share."""
        references = [[text.split() for text in texts] for texts in self.gold.references]
        return self._rebuilt(f"{self.name}, by characters", self.sentences, references)

    def reversed(self, written: Sequence[Tokens]) -> "Benchmark":
        """For a system that makes errors: from each first correction back to what was `written`."""
        pairs = [
            (self.tokens(texts[0]), own) for texts, own in zip(self.gold.references, written, strict=True)
        ]
        pairs = [pair for pair in pairs if all(pair)]
        return self._rebuilt(f"{self.name}, reversed", [a for a, _ in pairs], [[b] for _, b in pairs])


class Objective:
    """The first metric of a benchmark as a function of summed rows, one row for each hypothesis.

    With one reference this is the metric. With several, M² and ERRANT take the reference that best
    serves the totals of `baseline`, and GLEU+ takes the mean over the references.
    """

    def __init__(self, benchmark: Benchmark, baseline: Sequence[str]):
        self.sources = benchmark.gold.sources
        self._units: Callable[[str], Sequence[str]] = str.split if benchmark.language == "en" else str
        self.metric = next(iter(benchmark.scorer.metrics.values()))
        if isinstance(self.metric, CountMetric):
            counts = self.metric.statistics(Checked(baseline))
            self._totals = counts.table[self.metric.choose(counts)].sum(axis=0) + 1

    def value(self, sums: np.ndarray) -> np.ndarray:
        """Along the last axis."""
        if not isinstance(self.metric, CountMetric):
            return gleu_of(sums)
        tp, fp, fn, weight = sums[..., 0], sums[..., 1], sums[..., 2], self.metric.beta**2
        size = (1 + weight) * tp + weight * fn + fp
        return np.where(size > 0, (1 + weight) * tp / np.maximum(size, 1e-9), 1.0)

    def _changes(self, index: int, line: str) -> int:
        return Levenshtein.distance(self._units(self.sources[index]), self._units(line))

    def rewrites(self, lines: Sequence[str]) -> bool:
        """Whether most of the text is changed. M² and ERRANT can count a ruined sentence as one edit."""
        changes = sum(self._changes(index, line) for index, line in enumerate(lines))
        return 2 * changes > sum(len(self._units(source)) for source in self.sources)

    def rows(self, lines: Mapping[int, str], ruined: bool = False) -> np.ndarray:
        """The row of one hypothesis for each of some sentences. If `ruined`, each change is a false alarm."""
        filled = [lines.get(index, source) for index, source in enumerate(self.sources)]
        statistics, chosen = self.metric.statistics(Checked(filled)), list(lines)
        if not isinstance(self.metric, CountMetric):
            choices = np.array([len(self.metric.gold.references[index]) for index in chosen])[:, None]
            real = np.arange(statistics.shape[1]) < choices
            return statistics[chosen].mean(axis=1, where=real[..., None])
        first = statistics.first_candidate
        sentence_of = np.repeat(np.arange(len(filled)), np.diff(first))
        order = np.lexsort((-self.value(self._totals + statistics.table), sentence_of))
        rows = statistics.table[order[first[chosen]]].astype(np.float64)
        if ruined:
            rows[:, 1] = [self._changes(index, line) for index, line in lines.items()]
        return rows
