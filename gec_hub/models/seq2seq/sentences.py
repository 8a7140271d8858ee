"""Token lists as the running text that an encoder-decoder reads, in pieces that fit it."""

from collections.abc import Callable, Iterator, Sequence

from gec_hub.text import get_language

SENTENCE_ENDS = frozenset(".!?。！？")
_PAUSES = frozenset(",;:、，；：")


def write(tokens: Sequence[str], language: str) -> str:
    # Neither MeCab nor a tokenizer takes the lone surrogates that stand for undecodable bytes.
    tokens = [token.encode(errors="replace").decode() for token in tokens]
    return get_language(language).join(tokens, reversible=True)


def pieces(tokens: Sequence[str], fits: Callable[[Sequence[str]], bool], start: int = 0) -> Iterator[slice]:
    """Halve a sentence until it fits: after a full stop, or else a comma. A token too long is left out."""
    if tokens and fits(tokens):
        yield slice(start, start + len(tokens))
    elif len(tokens) > 1:
        size = len(tokens)

        def merit(cut: int) -> tuple[bool, ...]:
            central = size <= 8 * cut <= 7 * size
            return central, tokens[cut - 1] in SENTENCE_ENDS, tokens[cut - 1] in _PAUSES

        cut = max(range(1, size), key=lambda cut: (merit(cut), -abs(2 * cut - size)))
        yield from pieces(tokens[:cut], fits, start)
        yield from pieces(tokens[cut:], fits, start + cut)
