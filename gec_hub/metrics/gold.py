"""What systems are scored against, and the views of it that different metrics need."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import Any

from gec_hub.core import Edit, Example, InputError, Reference, apply_edits, apply_to_tokens, token_labels
from gec_hub.formats.cged import Diagnosis
from gec_hub.formats.lines import StrPath
from gec_hub.formats.m2 import NOOP, Block, read_m2, repeated_edits, to_block, to_example
from gec_hub.metrics.extraction import neutral_edits
from gec_hub.metrics.hypothesis import describe_lines
from gec_hub.metrics.retokenize import apply_tokenizer, language_of, tokenizer_for
from gec_hub.metrics.spacing import respace
from gec_hub.text import get_language


def _json_pieces(content: Any, size: int = 200) -> Iterator[str]:
    """Compact JSON. A list comes `size` items at a time, since a whole corpus is slow to allocate."""
    dump = partial(json.dumps, separators=(",", ":"), check_circular=False)
    if not isinstance(content, list):
        yield dump(content)
        return
    yield "["
    for first in range(0, len(content), size):
        yield ("," if first else "") + dump(content[first : first + size])[1:-1]
    yield "]"


def digest(content: Any) -> str:
    """A short hash of nested lists, strings and numbers, the same on every machine and Python."""
    hashed = hashlib.sha256()
    for piece in _json_pieces(content):
        hashed.update(piece.encode())
    return hashed.hexdigest()[:12]


def _text(example: Example, reference: Reference) -> str:
    if reference.text is not None:
        return reference.text
    if example.unit == "char":
        return apply_edits(example.source, reference.edits or ())
    return " ".join(apply_to_tokens(example.source.split(), reference.edits or (), lenient=True))


def _block(example: Example) -> Block:
    """Edits in code points become edits on the characters that are not white space."""
    edit_lists = [reference.edits or () for reference in example.references]
    numbers = [reference.annotator for reference in example.references]
    if len(set(numbers)) < len(numbers):
        numbers = list(range(len(numbers)))
    if example.unit == "word":
        return to_block(example.source.split(), edit_lists, numbers)
    index = [0, *accumulate(not char.isspace() for char in example.source)]

    def move(edit: Edit) -> Edit:
        start, end = (index[at] if 0 <= at < len(index) else at for at in edit[:2])
        text, *others = apply_tokenizer("char", [edit.replacement or "", *edit.alternatives])
        return Edit(start, end, None if edit.replacement is None else text, edit.type, tuple(others))

    return to_block("".join(example.source.split()), [map(move, edits) for edits in edit_lists], numbers)


class Gold:
    """Sources with edits, reference text or detection labels. Build one with a `from_…` method.

    Whatever was not given is derived from what was: text from edits, edits from text, labels from edits.
    `Gold(sources)` serves the metrics that need no references.

    Args:
        sources: the uncorrected sentences.
        name: their file, for messages.
        language: their ISO 639 code. By default it is told from the text.
    """

    def __init__(self, sources: Iterable[str], name: StrPath | None = None, language: str | None = None):
        self.sources, self.name = list(sources), name
        if not self.sources:
            raise InputError("there are no sentences to score against", name)
        for number, source in enumerate(self.sources, 1):
            if not isinstance(source, str):
                raise InputError(f"a source must be a string, not {type(source).__name__}", name, number)
        self.given_blocks: list[Block] | None = None
        self.given_text: list[list[str]] | None = None
        self.categories: Sequence[str] | None = None
        self.diagnoses: list[Sequence[Diagnosis] | None] | None = None
        self.spellings: list[list[tuple[int, str]]] | None = None
        self.ids: list[str] | None = None
        self.year = 2016
        self._notes: list[str] = []
        self.in_language(language)

    def in_language(self, language: str | None) -> "Gold":
        """Name the language, where the text might mislead. Returns this gold."""
        if language:
            self.language = get_language(language).code
        return self

    @classmethod
    def from_blocks(cls, blocks: Iterable[Block], name: StrPath | None = None) -> "Gold":
        blocks = list(blocks)
        gold = cls((source for block in blocks for source in block.sources), name)
        gold.given_blocks, gold.tokenizer = blocks, None
        return gold

    @classmethod
    def from_m2(cls, path: StrPath) -> "Gold":
        """The sentences and edits of an M2 file, exactly as it has them.

        Args:
            path: the file.
        """
        return cls.from_blocks(read_m2(path), path)

    @classmethod
    def from_text(
        cls,
        sources: Iterable[str],
        references: Iterable[str | Sequence[str]],
        categories: Sequence[str] | None = None,
        as_is: bool = False,
        language: str | None = None,
        names: Sequence[StrPath] = (),
    ) -> "Gold":
        """Sources with their corrected text.

        Args:
            sources: the uncorrected sentences.
            references: for each source, one reference or a list of them.
            categories: for each source, the category under which breakdowns count it.
            as_is: neither space the references like the sources, nor leave out a blank one beside others.
            language: the text's ISO 639 code. By default it is told from the sources.
            names: the files of the first references, the second and so on, for notes.
        """
        gold = cls(sources, language=language)
        texts = [[given] if isinstance(given, str) else list(given) for given in references]
        gold.require_one_each(texts, "lists of references")
        for number, own in enumerate(texts, 1):
            if not own or not all(isinstance(text, str) for text in own):
                raise InputError(f"sentence {number} needs at least one reference, and each must be a string")
        gold.given_text = texts
        if not as_is:
            gold._respace(texts)
            gold._drop_blanks(texts, names)
        if categories is not None:
            gold.categorise(categories)
        return gold

    def _respace(self, texts: list[list[str]]) -> None:
        for column in range(max(map(len, texts))):
            rows = [index for index, own in enumerate(texts) if column < len(own)]
            old, new = [self.sources[i] for i in rows], [texts[i][column] for i in rows]
            for index, text in zip(rows, respace(old, new, get_language(self.language)).lines, strict=True):
                texts[index][column] = text

    def _drop_blanks(self, texts: list[list[str]], names: Sequence[StrPath]) -> None:
        blanks: dict[int, list[int]] = {}
        for index, own in enumerate(texts):
            if len(own) > 1 and 0 < len(kept := [text for text in own if text.strip()]) < len(own):
                for column in (column for column, text in enumerate(own) if not text.strip()):
                    blanks.setdefault(column, []).append(index)
                texts[index] = kept
        for column, indexes in sorted(blanks.items()):
            name = names[column] if names else f"reference {column + 1}"
            self._notes.append(
                f"{name}, {describe_lines(indexes)}: blank, so only the other references count"
            )

    @classmethod
    def from_examples(cls, examples: Iterable[Example], language: str | None = None) -> "Gold":
        """Gold edits are used if every reference has them. `metadata["category"]` groups sentences.

        Args:
            examples: annotated examples, as a corpus gives them.
            language: the text's ISO 639 code. By default it is told from the sources.
        """
        examples = list(examples)
        for example in examples:
            if not example.references:
                raise InputError(f"example {example.id} is not annotated, so it cannot be scored against")
        texts = [[_text(example, reference) for reference in example.references] for example in examples]
        has_edits = all(own.edits is not None for example in examples for own in example.references)
        gold = cls((example.source for example in examples), language=language)
        gold.given_text = texts
        gold._respace(texts)
        if not has_edits:  # With edits, a blank reference is known to delete its sentence.
            gold._drop_blanks(texts, ())
        # Text with spaces is scored by word, and edits in code points need not fall on words.
        if has_edits and not (examples[0].unit == "char" and gold.spaced):
            gold.given_blocks = [_block(example) for example in examples]
            gold.tokenizer = "char" if examples[0].unit == "char" else None
        if any(example.metadata.get("category") for example in examples):
            gold.categories = [str(example.metadata.get("category") or "none") for example in examples]
        return gold

    @classmethod
    def from_labels(cls, tokens: Iterable[Sequence[str]], labels: Iterable[Sequence[bool]]) -> "Gold":
        gold = cls(map(" ".join, tokens))
        gold.tokenizer = None
        gold.labels = gold.require_one_each([[list(map(bool, own))] for own in labels], "lists of labels")
        for number, (source, (own,)) in enumerate(zip(gold.sources, gold.labels, strict=True), 1):
            if len(own) != len(source.split()):
                raise InputError(
                    f"sentence {number} has {len(source.split())} tokens and {len(own)} gold labels"
                )
        return gold

    @classmethod
    def from_flags(cls, sources: Iterable[str], flags: Iterable[bool]) -> "Gold":
        gold = cls(sources)
        gold.flags = gold.require_one_each(list(map(bool, flags)), "labels")
        return gold

    @classmethod
    def from_cged(
        cls,
        truth: Mapping[str, Sequence[Diagnosis] | None],
        sources: Mapping[str, str] | Sequence[str] | None = None,
        year: int = 2016,
    ) -> "Gold":
        texts = [sources[unit] for unit in truth] if isinstance(sources, Mapping) else sources
        gold = cls.from_flags(texts or [""] * len(truth), map(bool, truth.values()))
        gold.ids, gold.diagnoses, gold.year = list(truth), list(truth.values()), year
        return gold

    def categorise(self, categories: Iterable[object]) -> None:
        """Give each sentence the category under which breakdowns count it."""
        self.categories = self.require_one_each([str(name).strip() for name in categories], "categories")

    def require_one_each(self, items: list[Any], what: str) -> list[Any]:
        if len(items) != len(self.sources):
            raise InputError(
                f"there are {len(items)} {what} for {len(self.sources)} sources; give one for each"
            )
        return items

    @cached_property
    def language(self) -> str:
        return language_of(self.sources)

    @property
    def spaced(self) -> bool:
        return get_language(self.language).spaced

    @property
    def has_references(self) -> bool:
        """Whether there is anything but the sources: corrections, or marks of errors."""
        return bool(self.given_text or self.given_blocks or vars(self).keys() & {"labels", "flags"})

    @cached_property
    def notes(self) -> list[str]:
        """What in the gold moves a score in a way that its user may not expect."""
        repeats = [line - 1 for block in self.given_blocks or () for line in repeated_edits(block)]
        if not repeats:
            return self._notes
        place = (
            f"{self.name or 'the gold'}, {describe_lines(sorted(repeats))}"
            if min(repeats) >= 0
            else "the gold"
        )
        return [
            f"{place}: a duplicate edit. As in the official scorers, one match earns it twice, so false "
            "positives can be negative and F above 100"
        ]

    @cached_property
    def tokenizer(self) -> str | None:
        """The language's code, or `char`, if the sources are ordinary text that has to be cut into tokens."""
        return tokenizer_for(self.sources, self.language)

    def tokenize(self, lines: Sequence[str]) -> Sequence[str]:
        return apply_tokenizer(self.tokenizer, lines)

    def single_spaced(self, lines: Sequence[str]) -> list[str]:
        """Tokenised so that two lines with the same tokens are equal."""
        return [" ".join(line.split()) for line in self.tokenize(lines)]

    @cached_property
    def tokenized(self) -> list[str]:
        """The sources as the gold edits index them, with single spaces between tokens."""
        return self.single_spaced(self.sources)

    @cached_property
    def blocks(self) -> list[Block]:
        """The gold edits, extracted by the general alignment if only text was given."""
        if self.given_blocks:
            return self.given_blocks
        return [
            to_block(tokens, [neutral_edits(tokens, text.split()) for text in self.tokenize(texts)])
            for tokens, texts in zip(map(str.split, self.tokenized), self.references, strict=True)
        ]

    @cached_property
    def _edited(self) -> list[Example]:
        """One tokenised example with edits for each sentence. Several in one block share its edits out."""
        examples: list[Example] = []
        for block in self.blocks:
            whole, start = to_example(block, "", self.language), 0
            for source in block.sources:
                end, references = start + len(source.split()), whole.references
                if len(block.sources) > 1:
                    references = tuple(_within(reference, start, end) for reference in references)
                examples.append(Example(str(len(examples) + 1), source, references, self.language))
                start = end
        return examples

    @cached_property
    def references(self) -> list[list[str]]:
        if self.given_text is None and self.given_blocks is None:
            raise InputError(
                "this gold only marks errors; a correction metric needs references or an M2 file"
            )
        return self.given_text or [
            [_text(example, own) for own in example.references] for example in self._edited
        ]

    def guides(self, index: int) -> Sequence[str]:
        """What tells an untokenised hypothesis how its corrections are tokenised.

        These are the references, and the source with just one edit made, for edits that touch another.
        """
        if self.given_blocks is None:
            return self.given_text[index] if self.given_text else ()
        guides, example = list(self.references[index]), self._edited[index]
        for edits in (reference.edits or () for reference in example.references):
            guides += [
                " ".join(apply_to_tokens(example.source.split(), [edit], lenient=True))
                for edit in edits
                if sum(other.start <= edit.end and edit.start <= other.end for other in edits) > 1
            ]
        return list(dict.fromkeys(guides))

    def examples(self) -> list[Example]:
        """Tokenised examples whose references have both text and edits."""
        return [
            example._replace(
                references=tuple(own._replace(text=_text(example, own)) for own in example.references)
            )
            for example in self._edited
        ]

    @cached_property
    def labels(self) -> list[list[list[bool]]]:
        """For each sentence and annotator, which tokens are wrong."""
        if self.given_text is None and self.given_blocks is None:
            raise InputError("this gold has no token labels; score it with sentence_detection or cged")
        return [
            [token_labels(len(e.source.split()), own.edits or ()) for own in e.references]
            for e in self._edited
        ]

    @cached_property
    def flags(self) -> list[bool]:
        """Whether each sentence is wrong: no annotator left it alone."""
        return [all(map(any, annotators)) for annotators in self.labels]

    def describe_text(self) -> dict[str, Any]:
        """The signature's fields for a metric that reads reference text."""
        rows = zip(self.sources, self.references, strict=True)
        content = [[source.strip(), *map(str.strip, texts)] for source, texts in rows]
        return {"gold": digest(content), "refs": max(map(len, self.references))}

    def describe_edits(self) -> dict[str, Any]:
        """The signature's fields for a metric that reads gold edits."""
        tokens = {"tokens": self.tokenizer} if self.tokenizer else {}
        if self.given_blocks is None:
            return {"gold_edits": "extracted", **tokens, **self.describe_text()}
        content = [
            [[who, [line[:4] for line in lines if line.type != NOOP]] for who, lines in annotators.items()]
            for annotators in (block.by_annotator() or {0: []} for block in self.given_blocks)
        ]
        sizes = [len(block.sources) for block in self.given_blocks]
        gold = digest((self.tokenized, sizes, content))
        return {"gold_edits": "given", **tokens, "gold": gold, "refs": max(map(len, content))}


def _within(reference: Reference, start: int, end: int) -> Reference:
    inside = (edit for edit in reference.edits or () if start <= edit.start < end and edit.end <= end)
    return reference._replace(
        edits=tuple(e._replace(start=e.start - start, end=e.end - start) for e in inside)
    )
