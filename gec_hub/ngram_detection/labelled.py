"""Learner corpora as clean text to count, and as sentences to tune and test on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gec_hub import corpora
from gec_hub.core import Example, InputError
from gec_hub.formats.lines import StrPath


class Labelled(NamedTuple):
    sentences: list[str]
    wrong: np.ndarray


def _versions(example: Example) -> tuple[bool, str | None]:
    """Whether the source is wrong, and its first correction unless that leaves a flagged error in."""
    edits = example.references[0].edits
    if any(edit.replacement is None for edit in edits or ()):
        return True, None
    text = example.corrected(example.references[0])
    changed = "".join(text.split()) != "".join(example.source.split())
    return bool(edits) or changed, text if text.strip() else None


def _annotated(name: StrPath, split: str, data_dir: StrPath | None) -> Iterator[Example]:
    return (example for example in corpora.read(name, None, split, data_dir) if example.references)


def corrected_side(name: StrPath, data_dir: StrPath | None = None) -> Iterator[str]:
    """The corrected sentences of a corpus's training split, or of a file of pairs."""
    return filter(None, (_versions(example)[1] for example in _annotated(name, "train", data_dir)))


def read_labelled(name: StrPath, split: str, data_dir: StrPath | None = None) -> Labelled:
    """The wrong sentences of a corpus's split or of a file of pairs, and their corrections as right ones."""
    sources, corrections = [], []
    for example in _annotated(name, split, data_dir):
        wrong, correction = _versions(example)
        if wrong:
            sources.append(example.source)
            corrections += [correction] if correction else []
    if not corrections:
        raise InputError("no sentence here has a correction; give wrong sentences with theirs", name)
    sentences = sources + corrections
    return Labelled(sentences, np.arange(len(sentences)) < len(sources))
