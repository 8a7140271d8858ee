"""Token lists as the running text that an encoder-decoder reads, in pieces that fit it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, pairwise

from gec_hub.documents.spacing import Spacing

SENTENCE_ENDS = frozenset(".!?。！？")
_PAUSES = frozenset(",;:、，；：")
# Closed up, these would make one token of their neighbours.
_KEPT_APART = frozenset("-/")


def write(tokens: Sequence[str], language: str) -> str:
    # Neither MeCab nor a tokenizer takes the lone surrogates that stand for undecodable bytes.
    tokens = [token.encode(errors="replace").decode() for token in tokens]
    if language != "en":
        return "".join(tokens)
    quotes = cycle("“”")
    sided = [next(quotes) if token == '"' else token.replace("'", "’") for token in tokens]
    spaces = (
        left in _KEPT_APART or right in _KEPT_APART or Spacing.ENGLISH.between(left, right)
        for left, right in pairwise(sided)
    )
    return "".join(tokens[:1]) + "".join(
        " " * space + token for space, token in zip(spaces, tokens[1:], strict=True)
    )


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
