"""The edit features of phrase pairs (Junczys-Dowmunt and Grundkiewicz 2016)."""

from collections.abc import Sequence

import numpy as np

from gec_hub.core.jit import inner, kernel
from gec_hub.lm.protocol import offsets_of
from gec_hub.smt.preprocessing import JOINER

EDIT_FEATURES = (
    "word_distance",
    "word_substitutions",
    "word_deletions",
    "word_insertions",
    "char_substitutions",
    "char_deletions",
    "char_insertions",
)
# One integer holds the distance and its three parts, so that a minimum carries the parts along.
_SUBSTITUTE, _DELETE, _INSERT = (1 << 48 | 1 << shift for shift in (32, 16, 0))


@inner
def _levenshtein(source: np.ndarray, n: int, target: np.ndarray, m: int, row: np.ndarray) -> int:
    for j in range(m + 1):
        row[j] = j * _INSERT
    for i in range(n):
        diagonal = row[0]
        row[0] += _DELETE
        for j in range(m):
            best = diagonal + _SUBSTITUTE * (source[i] != target[j])
            diagonal = row[j + 1]
            row[j + 1] = min(best, diagonal + _DELETE, row[j] + _INSERT)
    return row[m]


@inner
def _spell(phrase: np.ndarray, characters: np.ndarray, offsets: np.ndarray, text: np.ndarray) -> tuple:
    """Write the phrase's characters to `text`, and return its length in words and in characters."""
    words = size = 0
    while words < len(phrase) and phrase[words]:
        for at in range(offsets[phrase[words]], offsets[phrase[words] + 1]):
            text[size] = characters[at]
            size += 1
        words += 1
    return words, size


@kernel("the edit counter")
def _count(pairs: tuple, characters: np.ndarray, offsets: np.ndarray, space: tuple, out: np.ndarray) -> None:
    sources, targets, source_of, target_of = pairs
    first, second, row = space
    for pair in range(len(out)):
        source, target = sources[source_of[pair]], targets[target_of[pair]]
        n, first_size = _spell(source, characters, offsets, first)
        m, second_size = _spell(target, characters, offsets, second)
        by_word = _levenshtein(source, n, target, m, row)
        by_character = _levenshtein(first, first_size, second, second_size, row) if by_word else 0
        out[pair, 0] = by_word >> 48
        for part in range(3):
            out[pair, 1 + part] = by_word >> (32 - 16 * part) & 0xFFFF
            out[pair, 4 + part] = min(by_character >> (32 - 16 * part) & 0xFFFF, 255)


def count_edits(
    words: Sequence[str],
    sources: np.ndarray,
    targets: np.ndarray,
    source_of: np.ndarray,
    target_of: np.ndarray,
) -> np.ndarray:
    """`EDIT_FEATURES` for each pair of rows. Of equally short scripts, the one that substitutes least."""
    texts = [word.removesuffix(JOINER) if word.endswith(JOINER) else f"{word} " for word in words]
    characters = np.frombuffer("".join(texts).encode("utf-32-le"), np.int32)
    size = max(map(len, texts)) * max(sources.shape[1], targets.shape[1]) + 1
    space = np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.int64)
    pairs = tuple(np.ascontiguousarray(array, np.int32) for array in (sources, targets, source_of, target_of))
    out = np.empty((len(source_of), len(EDIT_FEATURES)), np.uint8)
    _count(pairs, characters, offsets_of([len(text) for text in texts]), space, out)
    return out
