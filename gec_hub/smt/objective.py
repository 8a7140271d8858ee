"""The sets that MERT tunes on, and their scores as sums over sentences."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from gec_hub.core import Example, Reference
from gec_hub.metrics import Checked
from gec_hub.metrics.counts import CountMetric
from gec_hub.metrics.gleu import gleu_of
from gec_hub.tasks.benchmark import Benchmark

Tokens = Sequence[str]


def _references(benchmark: Benchmark) -> list[list[Tokens]]:
    gold, language = benchmark.scorer.gold, benchmark.language
    if language.spaced:
        return [[text.split() for text in gold.tokenize(texts)] for texts in gold.references]
    return [[language.split("".join(text.split())) for text in texts] for texts in gold.references]


def _rebuilt(like: Benchmark, name: str, rows: Sequence[tuple[Tokens, Sequence[Tokens]]]) -> Benchmark:
    language, line = like.language, like.language.separator.join
    examples = [
        Example(
            str(number),
            line(source),
            tuple(Reference(line(own)) for own in references),
            language.code,
            language.unit,
        )
        for number, (source, references) in enumerate(rows)
    ]
    return Benchmark.from_examples(name, examples, like.metrics)


def tuning_set(benchmark: Benchmark) -> Benchmark:
    """The benchmark spaced as n-best lists are: in tokens, or without the gold's own word boundaries."""
    if benchmark.tokenized or not (benchmark.segmented or benchmark.language.spaced):
        return benchmark
    name = f"{benchmark.name}, by characters" if benchmark.segmented else benchmark.name
    return _rebuilt(
        benchmark, name, list(zip(benchmark.sentences("word"), _references(benchmark), strict=True))
    )


def reversed_set(benchmark: Benchmark, written: Sequence[Tokens]) -> Benchmark:
    """For a system that makes errors: from each first correction back to what was `written`."""
    pairs = zip(_references(benchmark), written, strict=True)
    rows = [(references[0], [own]) for references, own in pairs if references[0] and own]
    return _rebuilt(benchmark, f"{benchmark.name}, reversed", rows)


class Objective:
    """The first metric of a benchmark as a function of summed rows, one row for each hypothesis.

    With one reference this is the metric. With several, M² and ERRANT take the reference that best
    serves the totals of `baseline`, and GLEU+ takes the mean over the references.
    """

    def __init__(self, benchmark: Benchmark, baseline: Sequence[str]):
        self.sources = benchmark.sources
        self._units: Callable[[str], Sequence[str]] = str.split if benchmark.language.spaced else str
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
