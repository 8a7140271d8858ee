"""Learner corpora as clean text to count, and as sentences to tune and test on."""

from collections.abc import Iterator

import numpy as np

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath
from gec_hub.tasks import TASKS
from gec_hub.tasks.benchmark import Benchmark
from gec_hub.tasks.naming import open_benchmark, read_annotated, short_name
from gec_hub.tasks.pairs import as_correct, correction, is_wrong

_METRIC = "sentence_detection"


def corrected_side(name: StrPath, data_dir: StrPath | None = None) -> Iterator[str]:
    """The corrected sentences of a corpus's training split, or of a file of pairs."""
    return filter(None, map(correction, read_annotated(str(name), data_dir, usual="train")))


def open_labelled(name: StrPath, usual: str, data_dir: StrPath | None = None) -> Benchmark:
    """Learners' sentences as they come, right and wrong. `usual` is the split of a corpus named without one.

    Where every sentence is wrong, their corrections serve as the right ones.
    """
    if name in TASKS:
        return open_benchmark(str(name), data_dir, [_METRIC])
    examples = read_annotated(str(name), data_dir, usual=usual)
    if all(is_wrong(example, example.references[0]) for example in examples):
        examples += [as_correct(example, text) for example in examples if (text := correction(example))]
    benchmark = Benchmark.from_examples(short_name(str(name)), examples, {_METRIC: {}})
    if len(set(wrong_in(benchmark))) < 2:
        raise InputError(
            "this needs both right and wrong sentences, or wrong ones with their corrections", name
        )
    return benchmark


def wrong_in(benchmark: Benchmark) -> np.ndarray:
    return np.array(benchmark.scorer.gold.flags)
