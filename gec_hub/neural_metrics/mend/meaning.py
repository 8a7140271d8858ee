"""The ways in which a hypothesis can fail to say what its source says."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from gec_hub.neural_metrics.mend.facts import Span, changed_negation, changed_numbers
from gec_hub.text import Language
from gec_hub.text.align import gaps
from gec_hub.text.tokens import Token

# In words. Two characters of a language without spaces count as one.
_DROPPED, _DROPPED_AT_END, _ADDED, _REPEATED = 5, 2, 5, 2
_SHARE = 0.4
"""A shorter stretch counts too, if it is this much of the sentence."""
_LOOPING = 0.3
"""How much more of a hypothesis than of its source may be runs that it has had before."""
_UNRELATED = 0.65
"""The least likeness of two sentences that say the same."""
_FACT = 0.5


class Sentence(NamedTuple):
    text: str
    tokens: Sequence[Token]

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(token.text for token in self.tokens)

    def span(self, start: int, end: int) -> Span:
        return self.tokens[start].start, self.tokens[end - 1].end


class Fault(NamedTuple):
    reason: Literal["dropped", "added", "repeated", "unrelated", "negation", "number"]
    kept: float
    """How much of the meaning is left, from 0 to less than 1."""
    source: Sequence[Span] = ()
    hypothesis: Sequence[Span] = ()


def _words(tokens: Sequence[str]) -> int:
    return sum(any(map(str.isalnum, token)) for token in tokens)


def _taken(tokens: Sequence[str], unmatched: Counter[str]) -> int:
    """How many of these words the other side lacks. One that only moved is not counted."""
    found = Counter(tokens) & unmatched
    unmatched -= found
    return _words(list(found.elements()))


def _is_echo(tokens: Sequence[str], start: int, end: int) -> bool:
    """Whether a stretch has no word that is not also close beside it."""
    reach = 2 * (end - start)
    beside = {*tokens[max(0, start - reach) : start], *tokens[end : end + reach]}
    return not _words([token for token in tokens[start:end] if token not in beside])


def _stretches(source: Sentence, hypothesis: Sentence, scale: int) -> Iterator[Fault]:
    old, new = (list(map(str.lower, side.words)) for side in (source, hypothesis))
    lost, gained = Counter(old) - Counter(new), Counter(new) - Counter(old)
    before, after = max(_words(old), 1), max(_words(new), 1)
    for i, i_end, j, j_end in gaps(old, new):
        growth = _taken(new[j:j_end], gained) - _taken(old[i:i_end], lost)
        if growth < 0 and not _is_echo(old, i, i_end):
            # A sentence that simply stops early has lost something, however little.
            at_end = _DROPPED_AT_END if _words(new[j:j_end]) else 1
            limit = _DROPPED if _words(old[i_end:]) else at_end
            if -growth >= min(scale * limit, _SHARE * before):
                yield Fault("dropped", 1 + growth / before, source=[source.span(i, i_end)])
        elif growth > 0:
            echo = _is_echo(new, j, j_end)
            if growth >= min(scale * (_REPEATED if echo else _ADDED), _SHARE * after):
                yield Fault(
                    "repeated" if echo else "added", 1 - growth / after, (), [hypothesis.span(j, j_end)]
                )


def _repetition(sentence: Sentence) -> float:
    """The share of its runs of three tokens that occurred before."""
    words = [word.lower() for word in sentence.words]
    runs = list(zip(words, words[1:], words[2:], strict=False))
    return 1 - len(set(runs)) / len(runs) if runs else 0.0


def find_faults(source: Sentence, hypothesis: Sentence, similarity: float, language: Language) -> list[Fault]:
    """`similarity` is the cosine of the two sentences' embeddings."""
    from rapidfuzz.distance import Indel

    if not hypothesis.tokens:
        return [Fault("dropped", 0.0, source=[(0, len(source.text))])] if source.tokens else []
    if (excess := _repetition(hypothesis) - _repetition(source)) >= _LOOPING:
        faults = [Fault("repeated", 1 - excess, hypothesis=[(0, len(hypothesis.text))])]
    else:
        faults = list(_stretches(source, hypothesis, 1 if language.spaced else 2))
    # An encoder cannot read a badly spelt source, and letters cannot tell a paraphrase.
    likeness = (similarity + Indel.normalized_similarity(source.text.lower(), hypothesis.text.lower())) / 2
    if likeness < _UNRELATED:
        faults.append(
            Fault("unrelated", max(likeness, 0) / _UNRELATED, hypothesis=[(0, len(hypothesis.text))])
        )
    if change := changed_negation(source.text, hypothesis.text, language.code):
        faults.append(Fault("negation", _FACT, *change))
    if change := changed_numbers(source.text, hypothesis.text):
        faults.append(Fault("number", _FACT, *change))
    return faults
