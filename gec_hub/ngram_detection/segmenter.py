"""jieba's words, and its tags for the names among them."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path

from gec_hub.text import chinese

_NAMES = {"nr": "PER", "nrfg": "PER", "nrt": "PER", "ns": "LOC", "nt": "ORG"}
_HAN_WORD = re.compile("[\u4e00-\u9fd5]{2,}")


@lru_cache(maxsize=1 << 17)
def _guess_tag(word: str) -> str:
    """The tag that jieba's hidden Markov model gives an unknown word taken whole.

    `jieba.posseg.cut` would also search every way to split it, at thirty times the cost.
    """
    from jieba.posseg import emit_P, start_P, trans_P

    def log_probability(tag: str) -> float:
        states = [(place, tag) for place in "B" + "M" * (len(word) - 2) + "E"]
        emitted = sum(
            emit_P[state].get(character, -1e9) for state, character in zip(states, word, strict=True)
        )
        return start_P[states[0]] + emitted + sum(trans_P[a].get(b, -1e9) for a, b in pairwise(states))

    tags = [tag for place, tag in start_P if place == "B" and word[0] in emit_P[place, tag]]
    return max(tags, key=log_probability, default="x")


class Segmenter:
    """Splits by the dictionary `name` in a detector's folder, or by jieba's own if it has none."""

    def __init__(self, folder: Path, name: str):
        path = folder / f"{name}.dictionary.txt"
        self._jieba = chinese.segmenter.__wrapped__(str(path) if path.exists() else None)
        # Left to itself, jieba would keep a copy of every dictionary in the temporary folder.
        self._jieba.FREQ, self._jieba.total = self._jieba.gen_pfdict(self._jieba.get_dict_file())
        self._jieba.initialized = True

    def words(self, text: str) -> list[str]:
        return self._jieba.lcut(text)

    @cached_property
    def _tags(self) -> dict[str, str]:
        from jieba.posseg import POSTokenizer

        return POSTokenizer(self._jieba).word_tag_tab

    def tagged(self, words: Sequence[str], kinds: Sequence[str]) -> Sequence[str]:
        """The words, with each name of these kinds replaced by a symbol such as `<PER>`."""
        if not kinds:
            return words
        tags = (
            self._tags.get(word) or (_guess_tag(word) if _HAN_WORD.fullmatch(word) else "") for word in words
        )
        names = map(_NAMES.get, tags)
        return [f"<{name}>" if name in kinds else word for word, name in zip(words, names, strict=True)]
