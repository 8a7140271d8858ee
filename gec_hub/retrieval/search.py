"""Search an index with a learner's sentence."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from gec_hub.core import Corrector, Detector, Edit, GecError, InputError, LimitError
from gec_hub.documents import Proofreader
from gec_hub.retrieval import findings as found
from gec_hub.retrieval import fixes, usages
from gec_hub.retrieval.changes import Proposer
from gec_hub.retrieval.examples import Examples, show
from gec_hub.retrieval.findings import Findings
from gec_hub.retrieval.fixes import Fix
from gec_hub.retrieval.groups import UNFLAGGED, Ranking
from gec_hub.retrieval.index import Index, source_term
from gec_hub.retrieval.results import Answer, Checked, Group, Kind, Place
from gec_hub.retrieval.scripts import Conversion, Script
from gec_hub.retrieval.tables import Array
from gec_hub.retrieval.vectors import Reranker
from gec_hub.text import Token, get_language

MAX_QUERY, MAX_EXAMPLES = 1000, 30
TOP = 10
HINT, MOST_HINTS = 0.05, 5
"""An unmarked word is a hint when its proposals' scores add up to this. Only a few are."""
ALGORITHMS = ("grouped", "paper")
_PAPER_DEPTH = 50_000
_TYPO_CORRECTORS = ("ja", "zh")
"""These languages' correctors know typos, not learners' grammar, so their silence clears no word."""

Span = tuple[Kind, int, int]


class _Mark(NamedTuple):
    kind: Kind
    start: int
    end: int
    fix: Fix | None = None


class Searcher:
    """An index and, if there is one, the detector or corrector that finds a query's errors. Thread-safe.

    Args:
        index: The examples.
        detector: A corrector, whose fixes the examples then illustrate, or a detector. With neither, only
            the examples find errors.
    """

    def __init__(self, index: Index, detector: Proofreader | Corrector | Detector | None = None):
        if detector and detector.language != index.language:
            raise GecError(
                f"the index is in {index.language} and the model for {detector.language}; they must agree"
            )
        self.index, self.proposer, self.reranker = index, Proposer(index), Reranker(index)
        self.language, self.examples, self.script = (
            get_language(index.language),
            Examples(index),
            Script(index),
        )
        self.detector = (
            detector if detector is None or isinstance(detector, Proofreader) else Proofreader(detector)
        )
        self._corrects = self.detector is not None and isinstance(self.detector.system, Corrector)
        self._examine = lru_cache(256)(self._findings)
        # One thread does all the work: MeCab and torch each keep large buffers for every thread they meet.
        self._worker = ThreadPoolExecutor(1)

    def _findings(self, query: str) -> Findings:
        return found.examine(self.detector, [query])[0] if self.detector else Findings()

    def search(
        self,
        query: str,
        word: int | None = None,
        examples: int = 3,
        algorithm: str = "grouped",
        findings: Findings | None = None,
    ) -> Answer:
        """A query's errors with their fixes and examples, and correct sentences like it.

        Args:
            query: A sentence, a phrase or a word.
            word: Pick this word of the query, counted from 0.
            examples: How many pairs to give for each correction.
            algorithm: `grouped`, or `paper` for the search of Arai (2020).
            findings: What the detector made of the query, where that is known already.
        """
        _check(query, examples, algorithm)
        return self._worker.submit(self._search, query, word, examples, algorithm, findings).result()

    def _search(
        self, query: str, word: int | None, examples: int, algorithm: str, findings: Findings | None
    ) -> Answer:
        conversion = self.script.conversion(query)
        tokens = self.language.tokenize(conversion.to_index(query))
        if word is not None and not 0 <= word < len(tokens):
            raise InputError(f"cannot pick word {word}: the query has {len(tokens)}, counted from 0")
        answer = Answer(
            query, self.index.language, [token[1:] for token in tokens], [], [], self._checks(query)
        )
        if not tokens or answer.checked == "no":
            return answer
        word = 0 if len(tokens) == 1 else word
        findings = findings or (self._examine(query) if len(tokens) > 1 else Findings())
        words = self.index.numbers(token.text for token in tokens)
        cosines = partial(self.reranker.cosines, self.reranker.vector(query, words))
        if algorithm == "paper":
            errors = found.flagged(tokens, findings)
            answer.places.extend(self._paper_places(query, tokens, word, errors, cosines))
            shown = [] if errors else usages.find(self.index, words, cosines, TOP, varied=False)
            return replace(answer, usages=shown)
        answer.usages.extend(usages.find(self.index, words, cosines, TOP, varied=True))
        chances = found.chances(tokens, findings)
        if self._corrects and self.index.language in _TYPO_CORRECTORS:
            chances = chances.clip(UNFLAGGED)
        if word is not None:
            chances[word] = max(chances[word], 0.5)
        ranking = Ranking(self.proposer, self.examples, tokens, chances, cosines)
        answer.places.extend(self._places(query, ranking, findings, conversion, word, examples))
        return answer

    def _checks(self, query: str) -> Checked:
        """Punctuation and numbers alone may be searched for in any index."""
        sentences = (query[start:end] for start, end in self.language.sentences(query))
        known = [self.language.recognises(text) for text in sentences if any(map(str.isalpha, text))]
        return ("model" if self.detector else "examples") if all(known) else "partly" if any(known) else "no"

    def _candidates(
        self, query: str, ranking: Ranking, findings: Findings, conversion: Conversion
    ) -> tuple[list[Fix], list[Fix]]:
        """The corrector's fixes, and the examples' own where no corrector knows learners' mistakes."""
        asks_examples = len(ranking.words) > 1 and (
            not self._corrects or self.index.language in _TYPO_CORRECTORS
        )
        own = list(fixes.from_corrector(query, ranking, findings.errors, conversion.to_index))
        return own, list(fixes.from_examples(ranking)) if asks_examples else []

    def _places(
        self,
        query: str,
        ranking: Ranking,
        findings: Findings,
        conversion: Conversion,
        word: int | None,
        examples: int,
    ) -> Iterator[Place]:
        corrector, own = self._candidates(query, ranking, findings, conversion)
        flags = found.flagged(ranking.tokens, findings)
        # A detector's flag is an error without a fix. A corrector's doubtful edit is only a hint.
        marks = _marks(ranking, fixes.sure(corrector, own), flags, "hint" if corrector else "error")
        for kind, start, end, fix in marks if word is None else _picking(marks, word):
            groups = _groups(ranking, start, end, fix, examples)
            yield replace(
                _place(query, ranking.tokens, (kind, start, end)),
                groups=[_in_script(group, query, conversion) for group in groups],
                fixed=fix is not None,
                reason=fix.reason if fix else None,
            )

    def _paper_places(
        self,
        query: str,
        tokens: list[Token],
        word: int | None,
        errors: Sequence[Edit],
        cosines: Callable[[Array], Array],
    ) -> Iterator[Place]:
        picked: list[tuple[Kind, int]] = [] if word is None else [("picked", word)]
        flagged: list[tuple[Kind, int]] = [
            ("error", at) for edit in errors for at in range(edit.start, edit.end)
        ]
        for kind, at in picked + flagged:
            pairs = self._containing(self.index.numbers([tokens[at].text])[0], cosines)
            shown = [show(self.index, pair, self.index.edits(pair)) for pair in pairs]
            yield replace(_place(query, tokens, (kind, at, at + 1)), pairs=shown)

    def _containing(self, word: int, cosines: Callable[[Array], Array]) -> list[int]:
        """The paper's search for an error: learner sentences with the word, by cosine."""
        pairs = np.array(self.index.find([source_term(word)], _PAPER_DEPTH), np.int64)
        starts = self.index.arrays["edit_starts"]
        pairs = pairs[starts[pairs] < starts[pairs + 1]]
        return pairs[np.argsort(-cosines(pairs), kind="stable")[:TOP]].tolist()


def _check(query: str, examples: int, algorithm: str) -> None:
    if len(query) > MAX_QUERY:
        raise LimitError(
            f"a query may have {MAX_QUERY} characters, not {len(query):,}; search a sentence at a time"
        )
    if not 1 <= examples <= MAX_EXAMPLES:
        raise InputError(f"ask for 1 to {MAX_EXAMPLES} examples of each correction, not {examples}")
    if algorithm not in ALGORITHMS:
        raise InputError(f"unknown algorithm {algorithm!r}; choose {' or '.join(ALGORITHMS)}")


def _marks(ranking: Ranking, sure: Sequence[Fix], flags: Sequence[Edit], flagged_as: Kind) -> list[_Mark]:
    """In the query's order. A missing word is marked on the next one, or on the last at the end."""
    marks: list[_Mark] = []
    for fix in sure:
        start = min(fix.start, len(ranking.words) - 1)
        marks.append(_Mark("error", start, max(fix.end, start + 1), fix))
    for flag in flags:
        if all(flag.end <= mark.start or mark.end <= flag.start for mark in marks):
            marks.append(_Mark(flagged_as, flag.start, flag.end))
    doubts = ranking.doubts()
    for mark in marks:
        doubts[mark.start : mark.end] = 0
    hints = np.argsort(-doubts, kind="stable")[:MOST_HINTS].tolist()
    marks += [_Mark("hint", word, word + 1) for word in hints if doubts[word] >= HINT]
    return sorted(marks, key=lambda mark: mark.start)


def _picking(marks: Sequence[_Mark], word: int) -> list[_Mark]:
    """The picked word first, with its fix if it has one."""
    own = next((mark for mark in marks if mark.fix and mark.start <= word < mark.end), None)
    picked = own._replace(kind="picked") if own else _Mark("picked", word, word + 1)
    return [picked, *(mark for mark in marks if mark[1:] != picked[1:])]


def _groups(ranking: Ranking, start: int, end: int, fix: Fix | None, examples: int) -> list[Group]:
    """The fix, if there is one, and then what else learners had there."""
    others = ranking.groups(start, end, examples)
    if not fix:
        return list(islice(others, TOP))
    first = fixes.group(fix, ranking, examples)
    rest = (one for one in others if (one.original, one.correction) != (first.original, first.correction))
    return [first, *islice(rest, TOP - 1)]


def _in_script(group: Group, query: str, conversion: Conversion) -> Group:
    if conversion == Conversion():
        return group
    return replace(
        group, original=query[group.start : group.end], correction=conversion.to_query(group.correction)
    )


def _place(query: str, tokens: Sequence[Token], span: Span) -> Place:
    start, end = tokens[span[1]].start, tokens[span[2] - 1].end
    return Place(span[0], start, end, query[start:end], [], [])
