"""Search an index with a learner's sentence."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial

import numpy as np

from gec_hub.core import Corrector, Detector, GecError, InputError, LimitError
from gec_hub.documents import Proofreader
from gec_hub.retrieval import findings as found
from gec_hub.retrieval import usages
from gec_hub.retrieval.changes import Proposer
from gec_hub.retrieval.findings import Findings
from gec_hub.retrieval.groups import Ranking, show
from gec_hub.retrieval.index import BOUNDARY, PAD, UNKNOWN, Index, source_term
from gec_hub.retrieval.results import Answer, Kind, Place
from gec_hub.retrieval.tables import Array
from gec_hub.retrieval.vectors import Reranker
from gec_hub.text import Token, get_language

MAX_QUERY, MAX_EXAMPLES = 1000, 30
TOP = 10
DOUBT, HINT, MOST_DOUBTS = 0.3, 0.05, 5
"""An unflagged word is a doubt or a hint when its proposals' scores add up to these. Only a few are."""
ALGORITHMS = ("grouped", "paper")
_PAPER_DEPTH = 50_000
_PHRASE = 4
"""A query of fewer words, with no closing mark, may come from the middle of a sentence."""

Span = tuple[Kind, int, int]


class Searcher:
    """An index and, if there is one, the detector or corrector that finds a query's errors. Thread-safe."""

    def __init__(self, index: Index, detector: Proofreader | Corrector | Detector | None = None):
        if detector and detector.language != index.language:
            raise GecError(
                f"the index is in {index.language} and the model for {detector.language}; they must agree"
            )
        self.index, self.proposer, self.reranker = index, Proposer(index), Reranker(index)
        self.detector = (
            detector if detector is None or isinstance(detector, Proofreader) else Proofreader(detector)
        )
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
        """`word` picks one of the query's words, counted from 0. `findings` stand in for the detector's."""
        _check(query, examples, algorithm)
        return self._worker.submit(self._search, query, word, examples, algorithm, findings).result()

    def _search(
        self, query: str, word: int | None, examples: int, algorithm: str, findings: Findings | None
    ) -> Answer:
        tokens = get_language(self.index.language).tokenize(query)
        if word is not None and not 0 <= word < len(tokens):
            raise InputError(f"cannot pick word {word}: the query has {len(tokens)}, counted from 0")
        answer = Answer(query, self.index.language, [token[1:] for token in tokens], [], [])
        if tokens:
            word = 0 if len(tokens) == 1 else word
            findings = findings or (self._examine(query) if len(tokens) > 1 else Findings())
            self._fill(answer, tokens, findings, word, examples, algorithm == "paper")
        return answer

    def _fill(
        self,
        answer: Answer,
        tokens: list[Token],
        findings: Findings,
        word: int | None,
        examples: int,
        paper: bool,
    ) -> None:
        words = self.index.numbers(token.text for token in tokens)
        cosines = partial(self.reranker.cosines, self.reranker.vector(answer.query, words))
        spans: list[Span] = [("error", edit.start, edit.end) for edit in found.flagged(tokens, findings)]
        picked: list[Span] = [] if word is None else [("picked", word, word + 1)]
        if paper:
            each: list[Span] = [
                (kind, i, i + 1) for kind, start, end in picked + spans for i in range(start, end)
            ]
            for span in each:
                pairs = self._containing(words[span[1]], cosines)
                place = _place(answer.query, tokens, span)
                place.pairs.extend(show(self.index, pair, self.index.edits(pair)) for pair in pairs)
                answer.places.append(place)
        else:
            ranking = self._rank(tokens, words, findings, word, cosines)
            others = sorted([*spans, *_doubts(ranking.doubts(), spans)], key=lambda span: span[1])
            for span in picked + [span for span in others if not picked or span[1:] != picked[0][1:]]:
                place = _place(answer.query, tokens, span)
                place.groups.extend(ranking.groups(span[1], span[2], TOP, examples))
                answer.places.append(place)
        if not paper or not spans:
            answer.usages.extend(usages.find(self.index, words, cosines, TOP, varied=not paper))

    def _rank(
        self,
        tokens: list[Token],
        words: list[int],
        findings: Findings,
        picked: int | None,
        cosines: Callable[[Array], Array],
    ) -> Ranking:
        whole = len(tokens) >= _PHRASE or (len(tokens) > 1 and not tokens[-1].text[0].isalnum())
        padding = [BOUNDARY if whole else UNKNOWN] * PAD
        padded = [*padding, *words, *padding]
        proposals = self.proposer.propose(padded, [token.text for token in tokens])
        chances = found.chances(tokens, findings)
        if picked is not None:
            chances[picked] = max(chances[picked], 0.5)
        ranking = Ranking(self.index, tokens, padded, proposals, cosines, Ranking.score(proposals, chances))
        ranking.favour(found.in_words(tokens, findings.errors))
        return ranking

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


def _doubts(scores: Array, errors: Sequence[Span]) -> Iterator[Span]:
    for _, start, end in errors:
        scores[start:end] = 0
    surest = np.argsort(-scores, kind="stable")[:MOST_DOUBTS].tolist()
    for word in surest:
        if scores[word] >= HINT:
            yield "doubt" if scores[word] >= DOUBT else "hint", word, word + 1


def _place(query: str, tokens: Sequence[Token], span: Span) -> Place:
    start, end = tokens[span[1]].start, tokens[span[2] - 1].end
    return Place(span[0], start, end, query[start:end], [], [])
