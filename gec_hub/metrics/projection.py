"""Giving a line the spacing of its source.

A line is cut into atoms: words and marks, or characters in a language without spaces. Only the
question of where the spaces go between them is open, and it is answered by, in rising priority:

1. the language's tokeniser, adjusted to the habits of the sources;
2. a reference, where the line has the same two neighbouring atoms;
3. the source, likewise;
4. a reference, across one of its corrections that the line makes in full.

No letter changes, and two words are never joined, so `alot` stays an edit of `a lot`. The words
that tokenisers cut inside, such as `50mm` and `dont`, count as two atoms.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from gec_hub.metrics.retokenize import CJK, SEAM, Guides
from gec_hub.text import Language, english, get_language
from gec_hub.text.align import distance, gaps

_FIRST_HALF = r"""(?i:
    can(?=not\b) | (?:gon|wan)(?=na\b) | got(?=ta\b) | i(?=(?:m|ve|d)\b) | (?:you|they)(?=(?:re|ve|ll)\b)
    | (?:do|does|did|ca|wo|ai|is|are|was|were|have|has|had|could|would|should|must|need)(?=nt\b)
    | (?:he|she|that|there|what|who)(?=s\b)
)"""
_ATOM = re.compile(
    rf"""``|''|(?<![^\W_]){english.CLITIC} | {_FIRST_HALF} | \d+(?:(?:st|nd|rd|th|s)\b)?
    | (?:(?!{english.CLITIC})[^\W\d_])+ | {english.CLITIC} | \S""",
    re.VERBOSE,
)
_CHARACTER = re.compile(r"\S")
_TREEBANK_QUOTES = {"``": '"', "''": '"'}


class _Atoms(NamedTuple):
    texts: list[str]
    cuts: list[bool]
    """Whether a token starts at each atom."""

    @classmethod
    def of(cls, tokens: Sequence[str], pattern: re.Pattern[str]) -> "_Atoms":
        pieces = [pattern.findall(token) for token in tokens]
        return cls([atom for p in pieces for atom in p], [not n for p in pieces for n in range(len(p))])

    def matches(self, other: "_Atoms", through_swaps: bool = False) -> Iterator[tuple[int, int, int]]:
        """The start here, the start in `other` and the length of each common run.

        With `through_swaps`, atoms that are replaced one for one do not end a run.
        """
        mine, theirs = ([_TREEBANK_QUOTES.get(atom, atom) for atom in side.texts] for side in (self, other))
        at = there = 0
        for i, i_end, j, j_end in gaps(mine, theirs):
            if not (through_swaps and i_end - i == j_end - j):
                yield at, there, i - at
                at, there = i_end, j_end
        yield at, there, len(mine) - at


def _nearest_last(text: str, references: Sequence[str]) -> list[str]:
    """Where references disagree, the one nearest the line is to have the last word."""
    letters = "".join(text.split())
    return sorted(references, key=lambda own: distance(letters, "".join(own.split())))[::-1]


class _Projector:
    def __init__(self, sources: Sequence[str], language: Language):
        text = " ".join(sources)
        self.language = language
        self.pattern = _ATOM if language.spaced else _CHARACTER
        self.by_character = not language.spaced and not re.search(f"[{CJK}]{{2}}", text)
        self.splits_hyphens = len(re.findall(r"\w - \w", text)) > len(re.findall(r"\w-\w", text))
        self.splits_cannot = "cannot" not in text

    def _default_cuts(self, line: str, atoms: list[re.Match[str]]) -> list[bool]:
        starts = {
            token.start for token in self.language.tokenize(line, "char" if self.by_character else "word")
        }
        for atom in atoms:
            if atom[0] == "-" and self.splits_hyphens:
                starts.update(atom.span())
            elif self.splits_cannot and atom[0].lower() == "can" and line.startswith("not", atom.end()):
                starts.add(atom.end())
        return [atom.start() in starts for atom in atoms]

    def _follow_corrections(self, line: _Atoms, source: list[str], reference: list[str]) -> None:
        atoms = _Atoms.of(reference, self.pattern)
        offsets = [0, *accumulate(len(self.pattern.findall(token)) for token in reference)]
        runs = list(line.matches(atoms))
        for i, i_end, j, j_end in gaps(source, reference):
            # Ordinary text cannot show a correction of spacing, except between a number and its unit.
            letters = "".join(source[i:i_end])
            if letters == "".join(reference[j:j_end]) and (letters.isalpha() or not letters.isalnum()):
                continue
            # The correction counts as made when an atom of context on each side matches too.
            start, end = max(offsets[j] - 1, 0), min(offsets[j_end] + 1, len(atoms.texts))
            for at, there, length in runs:
                if there <= start < end <= there + length:
                    line.cuts[at + start - there + 1 : at + end - there] = atoms.cuts[start + 1 : end]

    def _follow(self, line: _Atoms, spaced: Sequence[bool], guide: str, is_source: bool) -> None:
        atoms, has_words = _Atoms.of(guide.split(), self.pattern), self.language.spaced
        tokens = list(accumulate(atoms.cuts))
        for at, there, length in line.matches(atoms, through_swaps=is_source and not has_words):
            pairs = [(at + step, there + step) for step in range(1, length)]
            # A token that the line has split, as `it?I` into `it? I`, says nothing of its parts.
            split = {tokens[theirs] for mine, theirs in pairs if spaced[mine] and not atoms.cuts[theirs]}
            for mine, theirs in pairs:
                if tokens[theirs] not in split:
                    line.cuts[mine] = atoms.cuts[theirs]
            if is_source and has_words:  # for its quotes
                line.texts[at : at + length] = atoms.texts[there : there + length]

    def take_gold_tokens(self, source: str, text: str, references: Sequence[str]) -> str:
        line = _Atoms.of(text.split(), self.pattern)
        for reference in _nearest_last(text, references):
            self._follow_corrections(line, source.split(), reference.split())
        return "".join(" " * cut + atom for atom, cut in zip(line.texts, line.cuts, strict=True)).lstrip()

    def project(self, source: str, text: str, references: Sequence[str]) -> str:
        if text in references and SEAM.search(text):  # It has the gold's own tokens already.
            return text
        found = list(self.pattern.finditer(text))
        line = _Atoms([atom[0] for atom in found], self._default_cuts(text, found))
        # The line's own spaces stand, except a segmenter's between Chinese or Japanese characters.
        spaced = [True] * bool(found) + [
            before.end() < atom.start() and (self.language.spaced or (before[0] + atom[0]).isascii())
            for before, atom in pairwise(found)
        ]
        references = _nearest_last(text, references)
        for reference in references:
            self._follow(line, spaced, reference, is_source=False)
        self._follow(line, spaced, source, is_source=True)
        for reference in references:
            self._follow_corrections(line, source.split(), reference.split())
        pieces = zip(line.texts, line.cuts, spaced, strict=True)
        return "".join(" " * (cut or space) + atom for atom, cut, space in pieces).lstrip()


def project(
    sources: Sequence[str],
    lines: Sequence[str],
    language: str,
    guides: Guides | None = None,
    indexes: Iterable[int] | None = None,
) -> list[str]:
    """The lines, or those with these `indexes`, cut into tokens as their tokenised sources are."""
    projector = _Projector(sources, get_language(language))
    return [
        lines[i]
        if sources[i] == lines[i]
        else projector.project(sources[i], lines[i], guides(i) if guides else ())
        for i in (range(len(lines)) if indexes is None else indexes)
    ]


def take_gold_tokens(
    sources: Sequence[str], lines: Sequence[str], language: Language, guides: Guides
) -> list[str]:
    """Segmented lines as they are, except that a gold correction which one makes gets the gold's tokens."""
    projector = _Projector(sources, language)
    return [
        line if line == source else projector.take_gold_tokens(source, line, guides(index))
        for index, (source, line) in enumerate(zip(sources, lines, strict=True))
    ]


def _spaces_before(atoms: Sequence[re.Match[str]]) -> list[str]:
    return ["", *(atom.string[before.end() : atom.start()] for before, atom in pairwise(atoms))]


def detokenize(source: str, text: str, language: Language) -> str:
    """A tokenised line as ordinary text, with its source's spaces wherever it has the source's words."""
    pattern = _ATOM if language.spaced else _CHARACTER
    tokens, own = text.split(), list(pattern.finditer(source))
    line = _Atoms.of(tokens, pattern)
    if language.spaced:
        joins = iter([False, *language.spaces([_TREEBANK_QUOTES.get(token, token) for token in tokens])])
    else:
        joins = iter([False, *((a[-1] + b[0]).encode().isalnum() for a, b in pairwise(tokens))])
    spaces = [" " * (cut and next(joins)) for cut in line.cuts]
    texts = [_TREEBANK_QUOTES.get(atom, atom) for atom in line.texts]
    theirs, their_spaces = _Atoms([atom[0] for atom in own], []), _spaces_before(own)
    for at, there, length in line.matches(theirs, through_swaps=not language.spaced):
        if language.spaced:  # for its quotes
            texts[at : at + length] = theirs.texts[there : there + length]
        for step in range(1, length):
            # Where the line has no space, it has joined two tokens on purpose.
            if line.cuts[at + step]:
                spaces[at + step] = their_spaces[there + step]
    return "".join(space + atom for space, atom in zip(spaces, texts, strict=True))
