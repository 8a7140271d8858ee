"""The object that `gec_hub.load` returns: any system, ready for raw text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import Any, NamedTuple, TypedDict, Unpack, overload

from gec_hub.core import Corrector, Detector, GecError, InputError, apply_edits
from gec_hub.documents import markdown, placement, windows
from gec_hub.documents.chunks import CHUNK, after_last_line, before_last_block, chunks
from gec_hub.documents.correction import Correction, join
from gec_hub.documents.placement import Placed
from gec_hub.documents.protect import terms
from gec_hub.documents.sentence import Sentence, in_document, in_lines
from gec_hub.documents.stages import spans_of


class Options(TypedDict, total=False):
    protect: Iterable[str]
    """Words and phrases that are never changed or flagged."""
    tokenized: bool
    """The text is one tokenised sentence a line, with no markup."""
    indented_code: bool
    """A block indented by four spaces is code even if it reads as sentences, as in a `.md` file."""


class _Chunk(NamedTuple):
    document: int
    source: str
    parsed: str | None
    sentences: list[Sentence]


class Proofreader:
    """Runs a Corrector or Detector over documents. `system` is the one that it was given."""

    def __init__(self, system: Corrector | Detector):
        self.system: Any = system
        self.language, self.unit = system.language, system.unit

    def __repr__(self) -> str:
        return f"Proofreader({type(self.system).__name__}, language={self.language!r})"

    @overload
    def correct(self, text: str, **options: Unpack[Options]) -> Correction: ...  # type: ignore[overload-overlap]
    @overload
    def correct(self, text: Iterable[str], **options: Unpack[Options]) -> list[Correction]: ...
    def correct(self, text: str | Iterable[str], **options: Unpack[Options]) -> Any:
        """Correct one document, or several, which then share batches."""
        return self._whole(text, False, options)

    @overload
    def detect(self, text: str, **options: Unpack[Options]) -> Correction: ...  # type: ignore[overload-overlap]
    @overload
    def detect(self, text: Iterable[str], **options: Unpack[Options]) -> list[Correction]: ...
    def detect(self, text: str | Iterable[str], **options: Unpack[Options]) -> Any:
        """Flag the errors in one document or several. A corrector flags what it would change."""
        return self._whole(text, True, options)

    def stream(
        self, pieces: Iterable[str], detect: bool = False, **options: Unpack[Options]
    ) -> Iterator[Correction]:
        """One document, from pieces cut anywhere such as an open file's lines, in flat memory.

        The results' sources add up to the document, and each one's edits index its own source.
        """
        return (correction for _, correction in self._run([pieces], detect, options))

    def _whole(self, text: str | Iterable[str], detect: bool, options: Options) -> Any:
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
        for batch in _batches(self._read(documents, **options)):
            words = [sentence.words for chunk in batch for sentence in chunk.sentences]
            found = iter(
                windows.run(self.system.detect if detects else self.system.correct, words, self.unit)
            )
            for chunk in batch:
                place = placement.flags if detects else placement.place
                placed = [place(sentence, next(found)) for sentence in chunk.sentences]
                if detect and not detects:
                    placed = list(map(_as_flags, chunk.sentences, placed))
                yield chunk.document, _finish(chunk, placed)

    def _read(
        self,
        documents: Iterable[Iterable[str]],
        protect: Iterable[str] = (),
        tokenized: bool = False,
        indented_code: bool = False,
    ) -> Iterator[_Chunk]:
        how = self.language, self.unit, terms(protect)
        last_cut = after_last_line if tokenized else partial(before_last_block, indented_code=indented_code)
        for number, pieces in enumerate(documents):
            preamble, rest = _split_preamble(iter(pieces), tokenized)
            if preamble:
                yield _Chunk(number, preamble, None, [])
            for source in chunks(rest, last_cut):
                parsed = None if tokenized else markdown.normalise(source, indented_code)
                sentences = in_lines(source, *how) if parsed is None else in_document(source, parsed, *how)
                yield _Chunk(number, source, parsed, list(sentences))


def _split_preamble(pieces: Iterator[str], tokenized: bool) -> tuple[str, Iterable[str]]:
    head = ""
    while len(head) < CHUNK and (piece := next(pieces, None)) is not None:
        head += piece
    length = int(head.startswith("\ufeff")) if tokenized else markdown.preamble(head[:CHUNK])
    return head[:length], chain([head[length:]], pieces)


def _batches(all_chunks: Iterable[_Chunk]) -> Iterator[list[_Chunk]]:
    batch, size = [], 0
    for chunk in all_chunks:
        batch.append(chunk)
        size += len(chunk.source)
        if size >= CHUNK:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _as_flags(sentence: Sentence, placed: list[Placed]) -> list[Placed]:
    return placement.flags(sentence, spans_of(len(sentence.words), [one.edit for one in placed]))


def _finish(chunk: _Chunk, placed: list[list[Placed]]) -> Correction:
    changes = [one for own in placed for one in own if one.edit.replacement is not None]
    if changes and chunk.parsed is not None:
        barred = set(map(id, _breaking(chunk.parsed, markdown.outline(chunk.parsed), changes)))
        placed = [[one for one in own if id(one) not in barred] for own in placed]
    edits = [splice for own in placed for one in own for splice in one.splices]
    on_tokens = ([one.edit for one in own] for own in placed)
    return Correction(chunk.source, edits, list(zip(chunk.sentences, on_tokens, strict=True)))


def _breaking(
    text: str, outline: list[Any], changes: Sequence[Placed], kept: Sequence[Placed] = ()
) -> list[Placed]:
    """The changes that would alter the document's structure, such as by emptying a link, by bisection."""
    splices = [splice for change in chain(kept, changes) for splice in change.splices]
    if markdown.outline(apply_edits(text, splices)) == outline:
        return []
    if len(changes) == 1:
        return list(changes)
    first, second = changes[: len(changes) // 2], changes[len(changes) // 2 :]
    barred = _breaking(text, outline, first, kept)
    return barred + _breaking(text, outline, second, [*kept, *(one for one in first if one not in barred)])
