"""Turn edits on tokens into edits on the document's characters, with the spaces put right."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from gec_hub.core import Edit, apply_edits, apply_to_tokens
from gec_hub.documents.sentence import Sentence
from gec_hub.documents.spacing import Spacing, curl, is_irregular, is_negation, negate, straighten
from gec_hub.documents.stages import merge
from gec_hub.text.align import gaps

Splice = tuple[int, int, str]
Piece = tuple[int, int, list[str]]


class Placed(NamedTuple):
    """A token edit and its character edits: one, or several where markup or a line break divides it."""

    edit: Edit
    splices: list[Edit]


def place(sentence: Sentence, edits: Sequence[Edit]) -> list[Placed]:
    """The edits that touch nothing protected, in order and without overlap."""
    if not edits:
        return []
    writer = _Writer(sentence, edits)
    placed: list[Placed] = []
    for edit in edits:
        if edit.replacement is None:
            placed += flags(sentence, [edit])
        elif not sentence.misreads(edit) and (splices := writer.write(edit)):
            _append(writer, placed, Placed(edit, splices))
    return placed


def flags(sentence: Sentence, spans: Sequence[Edit]) -> list[Placed]:
    parts = (part for span in spans for part in sentence.flag(span))
    located = ((part, *sentence.span(part.start, part.end)) for part in parts)
    return [Placed(part, [part._replace(start=start, end=end)]) for part, start, end in located]


def _append(writer: "_Writer", placed: list[Placed], new: Placed) -> None:
    """Neighbouring edits stay apart unless they compete for the space between them."""
    if not placed or placed[-1].edit.replacement is None:
        placed.append(new)
        return
    last = placed[-1]
    overlap = last.splices[-1].end > new.splices[0].start
    if overlap or (last.edit.end == new.edit.start and writer.spacing is not Spacing.NEVER):
        both = merge(writer.sentence.words, [last.edit, new.edit])
        splices = writer.write(both)
        if splices and (overlap or not writer.agree(splices, last.splices + new.splices)):
            placed.pop()
            _append(writer, placed, Placed(both, splices))
            return
    if not overlap:
        placed.append(new)


class _Writer:
    def __init__(self, sentence: Sentence, edits: Sequence[Edit]):
        self.sentence, self.edits, self.spacing = sentence, edits, sentence.spacing
        self.length = len(sentence.tokens)

    @cached_property
    def curled(self) -> list[str]:
        """The tokens, with each straight quotation mark facing the word that it touches."""
        words = [token.text for token in self.sentence.tokens]
        for index, word in enumerate(words):
            if word in ("'", '"'):
                closes = index + 1 == self.length or not self.sentence.touches(index + 1)
                closes |= index > 0 and self.sentence.touches(index) and words[index - 1] not in "([—"
                words[index] = ("‘’" if word == "'" else "“”")[closes]
        return words

    def agree(self, first: list[Edit], second: list[Edit]) -> bool:
        start, end = min(first[0].start, second[0].start), max(first[-1].end, second[-1].end)
        shifted = (
            [Edit(e.start - start, e.end - start, e.replacement) for e in es] for es in (first, second)
        )
        return len({apply_edits(self.sentence.source[start:end], edits) for edits in shifted}) == 1

    def write(self, edit: Edit) -> list[Edit]:
        """All of an edit's splices, or none if any part of it is barred."""
        splices: list[Splice] = []
        for start, end, words in self._pieces(edit):
            splice = None if self._barred(start, end) else self._splice(start, end, words)
            if splice is None or (splices and splices[-1][1] > splice[0]):
                return []
            splices.append(splice)
        source = self.sentence.source
        return [
            Edit(i, j, text, edit.type, (), edit.confidence) for i, j, text in splices if source[i:j] != text
        ]

    def _barred(self, start: int, end: int) -> bool:
        locks = self.sentence.locks
        if start < end:
            return any(locks[start:end])
        return not locks or (0 < start < self.length and all(locks[start - 1 : start + 1]))

    def _pieces(self, edit: Edit) -> Iterator[Piece]:
        start, end, words = self._with_contraction(edit.start, edit.end, (edit.replacement or "").split())
        if not self._barred(start, end) and len(self._runs(start, end)) == 1:
            yield start, end, words
            return
        for i, i_end, j, j_end in gaps(self.sentence.words[start:end], words):
            rest = words[j:j_end]
            for first, last in self._runs(start + i, start + i_end):
                share = len(rest) if last == start + i_end else last - first
                yield first, last, rest[:share]
                rest = rest[share:]

    def _with_contraction(self, start: int, end: int, words: list[str]) -> Piece:
        """An edit on half of "can't" or "won't", or one that makes them, rewrites both halves."""
        old = self.sentence.words
        if self.spacing is not Spacing.ENGLISH:
            return start, end, words
        if (
            start
            and is_irregular(old[start - 1])
            and any(map(is_negation, [*old[start:end][:1], *words[:1]]))
        ):
            start, words = start - 1, [old[start - 1], *words]
        if end < self.length and is_negation(old[end]) and (not words or is_irregular(words[-1])):
            end, words = end + 1, [*words, old[end] if words else "not"]
        return start, end, negate(words) if any(map(is_negation, [*old[start:end], *words])) else words

    def _runs(self, start: int, end: int) -> list[tuple[int, int]]:
        """Tokens [start, end), divided wherever markup or a line break stands between two."""
        cuts = [index for index in range(start + 1, end) if not self._plain(index)]
        return list(pairwise([start, *cuts, end]))

    def _plain(self, index: int) -> bool:
        """Whether the gap before a token may be rewritten."""
        gap = self.sentence.gap(index)
        return not (gap if self.spacing is Spacing.NEVER else gap.strip(" "))

    def _splice(self, start: int, end: int, words: list[str]) -> Splice | None:
        if not words:
            return self._delete(start, end) if start < end else None
        text = self.spacing.join(words)
        if self.spacing is Spacing.ENGLISH:
            words = curl(words, '"' in words and (end == self.length or self._in_quotes(start)))
            tokens = self.sentence.tokens
            nearby = self.sentence.passage.text[max(0, tokens[0].start - 500) : tokens[-1].end + 500]
            text = straighten(self.spacing.join(words), nearby)
        return self._replace(start, end, words, text) if start < end else self._insert(start, words, text)

    def _in_quotes(self, index: int) -> bool:
        earlier = [edit for edit in self.edits if edit.start < index and edit.end <= index]
        return apply_to_tokens(self.sentence.words[:index], earlier).count('"') % 2 == 1

    def _replace(self, start: int, end: int, words: list[str], text: str) -> Splice | None:
        """The spaces around it change only where the new words are spaced differently from the old."""
        sentence, old, between = self.sentence, self.curled, self.spacing.between
        first, last = sentence.span(start, end)
        if start and (space := between(old[start - 1], words[0])) != between(old[start - 1], old[start]):
            if space:
                text = " " * sentence.touches(start) + text
            elif self._plain(start):
                first -= len(sentence.gap(start))
            elif not sentence.touches(start):
                return None
        if end < self.length and (space := between(words[-1], old[end])) != between(old[end - 1], old[end]):
            if space:
                text += " " * sentence.touches(end)
            elif self._plain(end):
                last += len(sentence.gap(end))
            elif not sentence.touches(end):
                return None
        return first, last, text

    def _insert(self, index: int, words: list[str], text: str) -> Splice | None:
        sentence, old, between = self.sentence, self.curled, self.spacing.between
        left = index > 0 and between(old[index - 1], words[0])
        right = index < self.length and between(words[-1], old[index])
        if index == 0:
            return sentence.before(0), sentence.before(0), text + " " * right
        after = sentence.after(index - 1)
        if index == self.length or sentence.touches(index):
            return after, after, " " * left + text + " " * right
        if left:
            return sentence.before(index), sentence.before(index), text + " " * right
        if right or self.spacing is Spacing.NEVER:
            return after, after, text
        return (after, sentence.before(index), text) if self._plain(index) else None

    def _delete(self, start: int, end: int) -> Splice | None:
        """One of the two gaps goes with the words, or both where their neighbours then join."""
        sentence = self.sentence
        first, last = sentence.span(start, end)
        if sentence.before(start) < first and last < sentence.after(end - 1):
            return None  # The words are all that some markup holds.
        left = self._spaces(sentence.gap(start)[::-1]) if start else 0
        right = self._spaces(sentence.gap(end)) if end < self.length else 0
        if (
            not start
            or end == self.length
            or not self.spacing.between(self.curled[start - 1], self.curled[end])
        ):
            return first - left, last + right, ""
        if sentence.touches(start) or sentence.touches(end):
            return first, last, " " * (sentence.touches(start) and sentence.touches(end))
        return (first, last + right, "") if right else (first - left, last, "")

    def _spaces(self, gap: str) -> int:
        """How many spaces at the start of a gap may be removed."""
        if self.spacing is Spacing.NEVER or "\n" in gap:
            return 0
        return len(gap) - len(gap.lstrip(" "))
