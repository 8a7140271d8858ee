"""Turn edits on tokens into edits on the document's characters, with the spaces put right."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from gec_hub.core import Edit, apply_edits, apply_to_tokens
from gec_hub.documents.contractions import is_irregular, is_negation, negate
from gec_hub.documents.sentence import Sentence, Tokenised
from gec_hub.documents.stages import merge
from gec_hub.text.align import gaps
from gec_hub.text.language import facing

Splice = tuple[int, int, str]
Piece = tuple[int, int, list[str]]

_REWRITTEN_WHOLE = 3
"""An edit of more tokens than this keeps the spelling and spacing of those that it does not change."""


class Placed(NamedTuple):
    """One edit, on the sentence's tokens and on the document's characters."""

    edit: Edit
    splice: Edit


def place(sentence: Sentence, corrections: Sequence[Sequence[Edit]]) -> list[Placed]:
    """One edit for each group of edits that touches nothing protected, in order and without overlap."""
    writer = _Writer(sentence, [edit for group in corrections for edit in group])
    placed: list[Placed] = []
    for group in corrections:
        edit = _whole(sentence, group)
        if edit.replacement is None:
            placed += flags(sentence, [edit])
        elif splice := writer.write(edit):
            _append(writer, placed, Placed(edit, splice))
    return placed


def placeable(sentence: Sentence, corrections: Sequence[Sequence[Edit]]) -> list[Sequence[Edit]]:
    writer = _Writer(sentence, [edit for group in corrections for edit in group])
    return [group for group in corrections if writer.write(_whole(sentence, group))]


def _whole(sentence: Sentence, group: Sequence[Edit]) -> Edit:
    return group[0] if len(group) == 1 else merge(sentence.words, group)


def flags(sentence: Sentence, spans: Sequence[Edit]) -> list[Placed]:
    parts = (part for span in spans for part in sentence.flag(span))
    located = ((part, *sentence.span(part.start, part.end)) for part in parts)
    return [Placed(part, part._replace(start=start, end=end)) for part, start, end in located]


def _append(writer: "_Writer", placed: list[Placed], new: Placed) -> None:
    """Neighbouring edits stay apart unless they compete for the space between them."""
    if not placed or placed[-1].edit.replacement is None:
        placed.append(new)
        return
    last = placed[-1]
    overlap = last.splice.end > new.splice.start
    if overlap or (last.edit.end == new.edit.start and writer.language.spaced):
        both = merge(writer.sentence.words, [last.edit, new.edit])
        splice = writer.write(both)
        if splice and (overlap or not writer.agree([splice], [last.splice, new.splice])):
            placed.pop()
            _append(writer, placed, Placed(both, splice))
            return
    if not overlap:
        placed.append(new)


class _Writer:
    def __init__(self, sentence: Sentence, edits: Sequence[Edit]):
        self.sentence, self.edits, self.language = sentence, edits, sentence.language
        self.length = len(sentence.tokens)

    @cached_property
    def curled(self) -> list[str]:
        """The tokens, with each straight quotation mark facing the word that it touches.

        A hyphen or slash with spaces around it is given as a dash, since it joins nothing.
        """
        words = [token.text for token in self.sentence.tokens]
        for index, word in enumerate(words):
            if word in ("'", '"'):
                closes = index + 1 == self.length or not self.sentence.touches(index + 1)
                closes |= index > 0 and self.sentence.touches(index) and words[index - 1] not in "([—"
                words[index] = ("‘’" if word == "'" else "“”")[closes]
            elif word in ("-", "/") and not any(map(self._touches, (index, index + 1))):
                words[index] = "–"
        return words

    def _touches(self, index: int) -> bool:
        return 0 < index < self.length and self.sentence.touches(index)

    def agree(self, first: list[Edit], second: list[Edit]) -> bool:
        start, end = min(first[0].start, second[0].start), max(first[-1].end, second[-1].end)
        shifted = (
            [Edit(e.start - start, e.end - start, e.replacement) for e in es] for es in (first, second)
        )
        return len({apply_edits(self.sentence.source[start:end], edits) for edits in shifted}) == 1

    def write(self, edit: Edit) -> Edit | None:
        """An edit on characters, which keeps any markup inside it. None if any part of it is barred."""
        splices: list[Splice] = []
        for start, end, words in self._pieces(edit):
            splice = None if self._barred(start, end) else self._splice(start, end, words)
            if splice is None or (splices and splices[-1][1] > splice[0]):
                return None
            splices.append(splice)
        source = self.sentence.source
        if not (splices := [(i, j, text) for i, j, text in splices if source[i:j] != text]):
            return None
        start, end = splices[0][0], splices[-1][1]
        shifted = [Edit(i - start, j - start, self._in_form(text)) for i, j, text in splices]
        return Edit(start, end, apply_edits(source[start:end], shifted), edit.type, (), edit.confidence)

    @cached_property
    def _is_decomposed(self) -> bool:
        written = self.sentence.source[slice(*self.sentence.span(0, self.length))]
        return unicodedata.is_normalized("NFD", written) and not unicodedata.is_normalized("NFC", written)

    def _in_form(self, text: str) -> str:
        return unicodedata.normalize("NFD", text) if self._is_decomposed else text

    def _barred(self, start: int, end: int) -> bool:
        locks = self.sentence.locks
        if start < end:
            return any(locks[start:end])
        return not locks or (0 < start < self.length and all(locks[start - 1 : start + 1]))

    def _pieces(self, edit: Edit) -> Iterator[Piece]:
        start, end, words = self._with_contraction(edit.start, edit.end, (edit.replacement or "").split())
        is_short = end - start <= _REWRITTEN_WHOLE or set(words).isdisjoint(self.sentence.words[start:end])
        if is_short and not self._barred(start, end) and len(self._runs(start, end)) == 1:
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
        if self.language.code != "en":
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
        return not (gap.strip(" ") if self.language.spaced else gap)

    def _splice(self, start: int, end: int, words: list[str]) -> Splice | None:
        if not words:
            return self._delete(start, end) if start < end else None
        text = self.language.join(words)
        if self.language.spaced and not isinstance(self.language, Tokenised):
            words = facing(words, '"' in words and (end == self.length or self._in_quotes(start)))
            tokens = self.sentence.tokens
            nearby = self.sentence.passage.text[max(0, tokens[0].start - 500) : tokens[-1].end + 500]
            text = _straighten(self.language.join(words), nearby)
        return self._replace(start, end, words, text) if start < end else self._insert(start, words, text)

    def _in_quotes(self, index: int) -> bool:
        earlier = [edit for edit in self.edits if edit.start < index and edit.end <= index]
        return apply_to_tokens(self.sentence.words[:index], earlier).count('"') % 2 == 1

    def _replace(self, start: int, end: int, words: list[str], text: str) -> Splice | None:
        """The spaces around it change only where the new words are spaced differently from the old."""
        sentence, old, between = self.sentence, self.curled, self.language.space_between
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
        sentence, old, between = self.sentence, self.curled, self.language.space_between
        left = index > 0 and between(old[index - 1], words[0])
        right = index < self.length and between(words[-1], old[index])
        if index == 0:
            return sentence.before(0), sentence.before(0), text + " " * right
        after = sentence.after(index - 1)
        if index == self.length or sentence.touches(index):
            return after, after, " " * left + text + " " * right
        if left:
            return sentence.before(index), sentence.before(index), text + " " * right
        if right or not self.language.spaced:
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
            or not self.language.space_between(self.curled[start - 1], self.curled[end])
        ):
            return first - left, last + right, ""
        if sentence.touches(start) or sentence.touches(end):
            return first, last, " " * (sentence.touches(start) and sentence.touches(end))
        return (first, last + right, "") if right else (first - left, last, "")

    def _spaces(self, gap: str) -> int:
        """How many spaces at the start of a gap may be removed."""
        if not self.language.spaced or "\n" in gap:
            return 0
        return len(gap) - len(gap.lstrip(" "))


def _straighten(text: str, like: str) -> str:
    """Keep curly marks only where the surrounding text has them."""
    if "’" not in like and "“" not in like:
        return text.replace("’", "'").replace("“", '"').replace("”", '"')
    return text
