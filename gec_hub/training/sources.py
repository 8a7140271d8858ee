"""A recipe's data sources, read and selected. The sentences stay on disk."""

import hashlib
import os
from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gec_hub import corpora
from gec_hub.core import Edit, Example, InputError, Reference, Unit
from gec_hub.corpora.overlap import HeldOut
from gec_hub.documents import as_read
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.models.family import Pair
from gec_hub.noise import Noiser
from gec_hub.noise.clean import sentences_in
from gec_hub.tasks.naming import holds_markdown, is_named, read_named, short_name
from gec_hub.tasks.pairs import aligned, as_correct, correction, is_wrong, tokens
from gec_hub.text import Language, get_language
from gec_hub.training.recipe import Source
from gec_hub.training.spool import Spool

_WHAT_IS_READ = {
    "corpus", "config", "split", "file_options", "filter", "text", "wrong", "markdown",
    "min_tokens", "max_tokens"
}  # fmt: skip
_CORRECTION = -1
"""In place of a reference's number: the example's correction, as a correct sentence."""


def label(source: Source) -> str:
    """How a source is named in logs and on the card."""
    words = [short_name(source.corpus or source.text or ""), source.config, source.split]
    name = source.name or " ".join(filter(None, words))
    whole = source.name or source.part == (0, 1)
    return name if whole else f"{name} [{source.part[0]:g}, {source.part[1]:g})"


def is_markdown(source: Source) -> bool:
    return holds_markdown(source.corpus or "") if source.markdown is None else source.markdown


def _as_read(example: Example, language: Language) -> Example:
    """Where that changes the text, gold edits no longer fit, and the two sides are aligned afresh."""
    if example.unit == "word":
        return example
    texts = [example.source, *map(example.corrected, example.references)]
    source, *corrected = shown = [as_read(text, language) for text in texts]
    return (
        example
        if shown == texts
        else example._replace(source=source, references=tuple(map(Reference, corrected)))
    )


def _hash(text: str) -> float:
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48


class _Read:
    """The examples of one corpus or file, each with the document or line that decides its `part`."""

    def __init__(self, examples: Iterable[tuple[Example, str]], distinct: bool):
        places, wrong, identities = array("d"), array("b"), array("q")

        def noted() -> Iterator[Example]:
            for example, document in examples:
                places.append(_hash(document))
                wrong.append(is_wrong(example, example.references[0]))
                identities.append(hash(example.source))
                yield example._replace(metadata=dict(example.metadata))

        self.examples = Spool(noted())
        self.places, self.wrong = np.asarray(places), np.asarray(wrong, bool)
        self.usable = np.full(len(places), not distinct)
        if distinct:
            self.usable[np.unique(identities, return_index=True)[1]] = True

    def select(self, source: Source) -> np.ndarray:
        wanted = self.usable & (source.part[0] <= self.places) & (self.places < source.part[1])
        if source.keep != "all":
            wanted &= self.wrong == (source.keep == "wrong")
        numbers = np.flatnonzero(wanted)
        if not len(numbers):
            raise InputError(f"{label(source)} has no annotated sentence that fits its settings")
        if source.limit:
            ranks = np.fromiter((_hash(f"sample {index}") for index in range(len(numbers))), float)
            numbers = numbers[np.sort(np.argsort(ranks, kind="stable")[: source.limit])]
        return numbers


class _Aligned(Sequence[Pair]):
    """Pairs that are read and aligned when they are drawn."""

    def __init__(self, examples: Spool[Example], unit: Unit):
        self._examples, self._unit = examples, unit
        self._numbers, self._references = array("I"), array("h")

    def append(self, number: int, reference: int) -> None:
        self._numbers.append(number)
        self._references.append(reference)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        example, reference = self._examples[self._numbers[index]], self._references[index]
        if reference == _CORRECTION:
            example = as_correct(example, correction(example) or "")
        return Pair(*aligned(example, example.references[reference], self._unit))


class Pairs:
    """One source's training pairs, with its noise.

    `digest` stands for their content, and `overlap` counts the examples that shared a held-out sentence.
    """

    def __init__(
        self, pairs: Sequence[Pair], noiser: Noiser | None = None, digest: str = "", overlap: int = 0
    ):
        self.pairs, self.noiser, self.digest, self.overlap = pairs, noiser, digest, overlap

    def __len__(self) -> int:
        return len(self.pairs)

    def draw(self, index: int, key: str) -> Pair:
        pair = self.pairs[index]
        if self.noiser is None:
            return pair
        source, edits = self.noiser.corrupt(pair.target, key)
        return Pair(source, pair.target, edits)


class Reader:
    """Reads the sources of one recipe. A corpus or file that several of them use is read once."""

    def __init__(self, language: str, unit: Unit, data_dir: StrPath | None):
        self.language, self.unit, self.data_dir = get_language(language), unit, data_dir
        self._read: dict[str, _Read] = {}

    def pairs(self, source: Source, held_out: HeldOut | None = None, drop: bool = True) -> Pairs:
        """For training: one pair for each reference. With `drop`, none shares a sentence with `held_out`."""
        noiser, read = self._noiser(source), self._open(source)
        pairs, digest, overlap = _Aligned(read.examples, self.unit), hashlib.blake2b(digest_size=8), 0
        for number in map(int, read.select(source)):
            example = read.examples[number]
            texts = example.source, *(reference.text for reference in example.references)
            shared = held_out is not None and held_out.shares(*texts)
            overlap += shared
            if example.source.strip() and not (shared and drop):
                digest.update(repr((example.source, example.references)).encode())
                for reference in range(len(example.references)):
                    pairs.append(number, reference)
                if source.corrected and read.wrong[number] and correction(example):
                    pairs.append(number, _CORRECTION)
        if not pairs and overlap:
            raise InputError(
                f"every sentence of {label(source)} is also in a validation or test set; "
                "give each a `part` of its own, such as [0.1, 1] and [0, 0.1]"
            )
        if not pairs:
            raise InputError(f"{label(source)} has only blank sentences")
        return Pairs(pairs, noiser, digest.hexdigest(), overlap)

    def examples(self, source: Source, raw: bool = False) -> list[Example]:
        """For evaluation: any noise is drawn once. With `raw`, a corpus without noise keeps its Markdown."""
        if raw and source.corpus and source.noise is None:
            source = source.model_copy(update={"markdown": False})
        noiser, read = self._noiser(source), self._open(source)
        examples = [read.examples[number] for number in read.select(source).tolist()]
        if source.corrected:
            wrong = [example for example in examples if is_wrong(example, example.references[0])]
            examples += [as_correct(example, text) for example in wrong if (text := correction(example))]
        if noiser is None:
            return examples
        targets = (aligned(example, example.references[0], self.unit)[1] for example in examples)
        return [noiser.example(target, f"held out {index}") for index, target in enumerate(targets)]

    def places(self, source: Source) -> list[float]:
        """Where each document falls between 0 and 1, in order. `part` is a span of these."""
        return np.unique(self._open(source).places).tolist()

    def _noiser(self, source: Source) -> Noiser | None:
        if source.noise is None:
            return None
        noiser = Noiser(**{"language": self.language.code, **source.noise})
        if noiser.unit != self.unit:
            raise InputError(
                f"noise in {self.language.code} is made on the unit {noiser.unit}; set `unit` to that"
            )
        return noiser

    def _path(self, name: str) -> Path:
        folder = self.data_dir or os.environ.get("GEC_HUB_DATA")
        path = Path(name).expanduser()
        return Path(folder, path) if folder and not path.exists() else path

    def _open(self, source: Source) -> _Read:
        key = source.model_dump_json(include=_WHAT_IS_READ)
        if key not in self._read:
            examples = (
                self._text(source, source.text) if source.text else self._corpus(source, source.corpus or "")
            )
            self._read[key] = _Read(examples, distinct=bool(source.text))
        return self._read[key]

    def _text(self, source: Source, name: str) -> Iterator[tuple[Example, str]]:
        """A sentence's document is its line, since where a line is cut depends on `max_tokens`."""
        language = self.language
        for number, line in enumerate(iter_lines(self._path(name)), 1):
            prose = as_read(line.partition("\t")[0], language) if source.markdown else line
            for words in sentences_in(prose, language.code, source.min_tokens, source.max_tokens):
                text = language.separator.join(words)
                flags = (Edit(0, len(words), None),) if source.wrong else ()
                example = Example(str(number), text, (Reference(text, flags),), language.code, language.unit)
                yield example, line.partition("\t")[0].strip()

    def _corpus(self, source: Source, name: str) -> Iterator[tuple[Example, str]]:
        options = source.file_options.model_dump()
        options["references"] = list(map(self._path, options["references"]))
        if not is_named(name) and self._path(name).exists():
            name, options["language"] = str(self._path(name)), self.language.code
        examples = read_named(name, self.data_dir, config=source.config, split=source.split, **options)
        measured, markdown = source.model_fields_set & {"min_tokens", "max_tokens"}, is_markdown(source)
        for example in corpora.prepare(examples, **source.filter.model_dump()) if source.filter else examples:
            if example.language != self.language.code:
                raise InputError(
                    f"{label(source)} is in {example.language}, but the recipe is for {self.language.code}"
                )
            document = str(example.metadata.get("document") or example.source)
            example = _as_read(example, self.language) if markdown else example
            if measured and not (
                source.min_tokens <= len(tokens(example.source, example, self.unit)) <= source.max_tokens
            ):
                continue
            if example.references:
                yield example, document
