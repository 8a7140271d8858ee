"""The object that `gec_hub.load` returns: any system, ready for raw text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import Any, Unpack, overload

from gec_hub.core import Corrector, Detector, Edit, GecError, InputError, apply_edits
from gec_hub.documents import placement, windows
from gec_hub.documents.chunks import CHUNK
from gec_hub.documents.correction import Correction, join
from gec_hub.documents.grouping import corrections
from gec_hub.documents.placement import Placed
from gec_hub.documents.reading import Chunk, Options, read
from gec_hub.documents.sentence import Sentence
from gec_hub.documents.settling import ROUNDS, Draft, settle
from gec_hub.documents.stages import spans_of
from gec_hub.text import diff, get_language


class Proofreader:
    """Runs a Corrector or Detector over documents.

    Args:
        system: The model that works on tokens, which is kept as `system`. One that has `reads_once = True`,
            as a paid service does, is not shown its own corrections again.
    """

    def __init__(self, system: Corrector | Detector):
        self.system: Any = system
        self.language, self.unit = system.language, system.unit

    def __repr__(self) -> str:
        return f"Proofreader({type(self.system).__name__}, language={self.language!r})"

    @overload
    def correct(self, text: str, **options: Unpack[Options]) -> Correction: ...  # type: ignore[overload-overlap]
    @overload
    def correct(self, text: Iterable[str], **options: Unpack[Options]) -> list[Correction]: ...
    def correct(self, text: str | Iterable[str], **options: Unpack[Options]) -> Correction | list[Correction]:
        """Correct the prose of a document, and keep everything else.

        Args:
            text: One document, or several, which then share batches and give a list.
            options: `protect` lists words and phrases to leave alone. `syntax` is markdown (which serves
                plain text too), rst, latex or html. `quotations=True` also checks what is in quotation
                marks. `indented_code=True` takes any indented block for code. `anchors` are headings that
                other documents link to. `tokenized=True` reads one tokenised sentence a line.
        """
        return self._whole(text, False, options)

    @overload
    def detect(self, text: str, **options: Unpack[Options]) -> Correction: ...  # type: ignore[overload-overlap]
    @overload
    def detect(self, text: Iterable[str], **options: Unpack[Options]) -> list[Correction]: ...
    def detect(self, text: str | Iterable[str], **options: Unpack[Options]) -> Correction | list[Correction]:
        """Flag the errors in a document. A corrector flags what it would change.

        Args:
            text: One document, or several.
            options: As for `correct`.
        """
        return self._whole(text, True, options)

    def stream(
        self, pieces: Iterable[str], detect: bool = False, **options: Unpack[Options]
    ) -> Iterator[Correction]:
        """Correct one document in flat memory.

        The results' sources add up to the document, and each one's edits index its own source.

        Args:
            pieces: The document, cut anywhere, such as an open file's lines.
            detect: Flag errors instead of correcting them.
            options: As for `correct`.
        """
        return (correction for _, correction in self._run([pieces], detect, options))

    def _whole(
        self, text: str | Iterable[str], detect: bool, options: Options
    ) -> Correction | list[Correction]:
        texts = [text] if isinstance(text, str) else list(text)
        if not all(isinstance(one, str) for one in texts):
            raise InputError("expected a string or a list of strings; give lists of tokens to `.system`")
        results = [Correction("", []) for _ in texts]
        parts = self._run([[one] for one in texts], detect, options)
        for number, group in groupby(parts, lambda part: part[0]):
            results[number] = join([correction for _, correction in group])
        return results[0] if isinstance(text, str) else results

    def _run(
        self, documents: Iterable[Iterable[str]], detect: bool, options: Options
    ) -> Iterator[tuple[int, Correction]]:
        detects = detect and isinstance(self.system, Detector)
        if not detects and not isinstance(self.system, Corrector):
            raise GecError("this model detects errors but cannot correct them; use `detect`, or a corrector")
        if getattr(self.system, "verbatim", False) and not detect:
            for number, chunk in self._read(documents, {"tokenized": True}):
                yield number, self._verbatim(chunk)
            return
        place = self._flags if detects else self._tokenised if options.get("tokenized") else self._corrections
        for batch in _batches(self._read(documents, options)):
            found = iter(place([chunk for _, chunk in batch]))
            for number, chunk in batch:
                placed = _keeping_structure(chunk, [next(found) for _ in chunk.sentences])
                if detect and not detects:
                    placed = list(map(_as_flags, chunk.sentences, placed))
                on_tokens = ([one.edit for one in own] for own in placed)
                edits = [one.splice for own in placed for one in own]
                yield (
                    number,
                    Correction(chunk.source, edits, list(zip(chunk.sentences, on_tokens, strict=True))),
                )

    def _read(self, documents: Iterable[Iterable[str]], options: Options) -> Iterator[tuple[int, Chunk]]:
        if unknown := sorted(options.keys() - Options.__annotations__.keys()):
            raise TypeError(
                f"unknown option {unknown[0]!r}; choose from {', '.join(Options.__annotations__)}"
            )
        words = options.get("protect", ())
        options = options | {"protect": [words] if isinstance(words, str) else list(words)}
        for number, pieces in enumerate(documents):
            for chunk in read(pieces, get_language(self.language), self.unit, options):
                yield number, chunk

    def _predict(self, predict: windows.Predict, batch: list[Chunk]) -> Iterator[tuple[Sentence, list[Edit]]]:
        sentences = [sentence for chunk in batch for sentence in chunk.sentences]
        found = windows.run(predict, [sentence.words for sentence in sentences], self.unit)
        return zip(sentences, found, strict=True)

    def _verbatim(self, chunk: Chunk) -> Correction:
        """Each line becomes whatever the system writes for it, as when a paper's output is reproduced."""
        lines = [sentence.passage for sentence in chunk.sentences]
        written = self.system.rewrite_lines([line.text[1:-1] for line in lines])
        edits = [
            Edit(line.starts[0], line.ends[-1], new)
            for line, new in zip(lines, written, strict=True)
            if new != line.text[1:-1]
        ]
        tokens = (new.split() if self.unit == "word" else list("".join(new.split())) for new in written)
        on_tokens = [
            (one, diff(list(one.words), new)) for one, new in zip(chunk.sentences, tokens, strict=True)
        ]
        return Correction(chunk.source, edits, on_tokens)

    def _flags(self, batch: list[Chunk]) -> list[list[Placed]]:
        return [placement.flags(*found) for found in self._predict(self.system.detect, batch)]

    def _tokenised(self, batch: list[Chunk]) -> list[list[Placed]]:
        found = self._predict(self.system.correct, batch)
        return [placement.place(sentence, [[edit] for edit in edits]) for sentence, edits in found]

    def _corrections(self, batch: list[Chunk]) -> list[list[Placed]]:
        drafts = [
            Draft(sentence, self.unit, chunk.terms, chunk.syntax.reserved)
            for chunk in batch
            if chunk.syntax
            for sentence in chunk.sentences
        ]
        rounds = 1 if getattr(self.system, "reads_once", False) else ROUNDS
        settled = settle(partial(windows.run, self.system.correct, unit=self.unit), drafts, rounds)
        return [
            placement.place(draft.original, corrections(draft.original, edits))
            for draft, edits in zip(drafts, settled, strict=True)
        ]


def _batches(chunks: Iterable[tuple[int, Chunk]]) -> Iterator[list[tuple[int, Chunk]]]:
    batch, size = [], 0
    for number, chunk in chunks:
        batch.append((number, chunk))
        size += len(chunk.source)
        if size >= CHUNK:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _as_flags(sentence: Sentence, placed: list[Placed]) -> list[Placed]:
    return placement.flags(sentence, spans_of(len(sentence.words), [one.edit for one in placed]))


def _keeping_structure(chunk: Chunk, placed: list[list[Placed]]) -> list[list[Placed]]:
    """Without the changes that would alter the document's structure, such as by emptying a link."""
    changes = [one.splice for own in placed for one in own if one.edit.replacement is not None]
    if not changes or not (syntax := chunk.syntax):
        return placed
    outline = syntax.outline(chunk.prepared)

    def are_harmless(edits: Iterable[Edit]) -> bool:
        return syntax.outline(syntax.prepare(apply_edits(chunk.source, edits))) == outline

    barred = set(_breaking(are_harmless, changes))
    return [[one for one in own if one.splice not in barred] for own in placed]


def _breaking(
    are_harmless: Callable[[Iterable[Edit]], bool], changes: Sequence[Edit], kept: Sequence[Edit] = ()
) -> list[Edit]:
    """The changes that are not harmless, by bisection."""
    if are_harmless(chain(kept, changes)):
        return []
    if len(changes) == 1:
        return list(changes)
    first, second = changes[: len(changes) // 2], changes[len(changes) // 2 :]
    barred = _breaking(are_harmless, first, kept)
    return barred + _breaking(are_harmless, second, [*kept, *(one for one in first if one not in barred)])
