"""A recipe's data sources, read and selected."""

import hashlib
import heapq
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_hub import corpora
from gec_hub.core import Edit, Example, InputError, Language, Reference, Unit
from gec_hub.formats.lines import StrPath
from gec_hub.models.family import Pair
from gec_hub.noise import Noiser, clean_sentences
from gec_hub.training.pairs import is_wrong, to_pair, tokens
from gec_hub.training.recipe import Source

_WHAT_IS_READ = {
    "corpus", "config", "split", "file_options", "filter", "text", "wrong", "min_tokens", "max_tokens"
}  # fmt: skip


def label(source: Source) -> str:
    """How a source is named in logs and on the card, which never show the user's folders."""
    words = [Path(source.corpus or source.text or "").name, source.config, source.split]
    name = source.name or " ".join(filter(None, words))
    whole = source.name or source.part == (0, 1)
    return name if whole else f"{name} [{source.part[0]:g}, {source.part[1]:g})"


def _hash(text: str) -> float:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6).digest()) / 2**48


class Pairs:
    """One source's training pairs, with its noise."""

    def __init__(self, pairs: Sequence[Pair], noiser: Noiser | None = None):
        self.pairs, self.noiser = pairs, noiser

    def __len__(self) -> int:
        return len(self.pairs)

    def draw(self, index: int, key: str) -> Pair:
        pair = self.pairs[index]
        if self.noiser is None:
            return pair
        source, edits = self.noiser.corrupt(pair.target, key)
        return Pair(source, pair.target, edits)

    def digest(self) -> str:
        digest = hashlib.blake2b(digest_size=8)
        for pair in self.pairs:
            digest.update(repr(pair).encode())
        return digest.hexdigest()


class Reader:
    """Reads the sources of one recipe. A corpus or file that several of them use is read once."""

    def __init__(self, language: Language, unit: Unit, data_dir: StrPath | None):
        self.language, self.unit, self.data_dir = language, unit, data_dir
        self._read: dict[str, list[Example]] = {}

    def pairs(self, source: Source) -> Pairs:
        noiser = self._noiser(source)
        examples = self._selected(source)
        pairs = (to_pair(example, ref, self.unit) for example in examples for ref in example.references)
        if not (filled := [pair for pair in pairs if pair.source]):
            raise InputError(f"{label(source)} has only blank sentences")
        return Pairs(filled, noiser)

    def examples(self, source: Source) -> list[Example]:
        """For evaluation: any noise is drawn once."""
        noiser, examples = self._noiser(source), self._selected(source)
        if noiser is None:
            return examples
        pairs = (to_pair(example, example.references[0], self.unit) for example in examples)
        return [noiser.example(pair.target, f"held out {index}") for index, pair in enumerate(pairs)]

    def _noiser(self, source: Source) -> Noiser | None:
        if source.noise is None:
            return None
        noiser = Noiser(**{"language": self.language, **source.noise})
        if noiser.unit != self.unit:
            raise InputError(
                f"noise in {self.language} is made on the unit {noiser.unit}; set `unit` to that"
            )
        return noiser

    def _path(self, name: str) -> Path:
        folder = self.data_dir or os.environ.get("GEC_HUB_DATA")
        path = Path(name).expanduser()
        return Path(folder, path) if folder and not path.exists() else path

    def _all(self, source: Source) -> Iterator[Example]:
        if source.text is not None:
            lengths = source.min_tokens, source.max_tokens
            unit: Unit = "word" if self.language == "en" else "char"
            for number, words in enumerate(clean_sentences(self._path(source.text), self.language, *lengths)):
                text = (" " if unit == "word" else "").join(words)
                flags = (Edit(0, len(words), None),) if source.wrong else ()
                yield Example(str(number), text, (Reference(text, flags),), self.language, unit)
        elif source.corpus is not None:
            yield from self._corpus(source, source.corpus)

    def _corpus(self, source: Source, name: str) -> Iterator[Example]:
        options = source.file_options.model_dump()
        options["references"] = list(map(self._path, options["references"]))
        if name not in corpora.CORPORA and self._path(name).exists():
            examples = corpora.read(self._path(name), source.config, language=self.language, **options)
        else:
            examples = corpora.read(name, source.config, source.split, self.data_dir, **options)
        for example in corpora.prepare(examples, **source.filter.model_dump()) if source.filter else examples:
            if example.language != self.language:
                raise InputError(
                    f"{label(source)} is in {example.language}, but the recipe is for {self.language}"
                )
            yield example

    def _selected(self, source: Source) -> list[Example]:
        key = source.model_dump_json(include=_WHAT_IS_READ)
        if key not in self._read:
            self._read[key] = [example for example in self._all(source) if example.references]
        examples = [example for example in self._read[key] if self._wanted(example, source)]
        if not examples:
            raise InputError(f"{label(source)} has no annotated sentence that fits its settings")
        if source.limit:
            sample = heapq.nsmallest(source.limit, range(len(examples)), lambda i: _hash(f"sample {i}"))
            examples = [examples[index] for index in sorted(sample)]
        return examples + list(_corrections(examples)) if source.corrected else examples

    def _wanted(self, example: Example, source: Source) -> bool:
        document = str(example.metadata.get("document") or example.source)
        if source.part != (0, 1) and not source.part[0] <= _hash(document) < source.part[1]:
            return False
        if source.keep != "all" and is_wrong(example, example.references[0]) != (source.keep == "wrong"):
            return False
        if source.text is None and source.model_fields_set & {"min_tokens", "max_tokens"}:
            return source.min_tokens <= len(tokens(example.source, example, self.unit)) <= source.max_tokens
        return True


def _corrections(examples: Sequence[Example]) -> Iterator[Example]:
    """Each wrong sentence's first correction, unless that leaves a flagged error in."""
    for example in examples:
        reference = example.references[0]
        if is_wrong(example, reference) and all(
            edit.replacement is not None for edit in reference.edits or ()
        ):
            text = example.corrected(reference)
            if text.strip():
                yield example._replace(id=f"{example.id}+", source=text, references=(Reference(text, ()),))
