"""Fixed splits for corpora that come without any."""

import hashlib
import unicodedata

SPLITS = ("train", "validation", "test")


class _Letters(dict[int, int | None]):
    """A `str.translate` table that deletes all but letters, marks and digits."""

    def __missing__(self, code: int) -> int | None:
        self[code] = code if unicodedata.category(chr(code))[0] in "LMN" else None
        return self[code]


_LETTERS = _Letters()


def match_key(text: str) -> str:
    """What two copies of a sentence share whatever their spacing, punctuation, width and case."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_LETTERS)


def split_of(key: str) -> str:
    """Eight keys in ten are `train`, one is `validation` and one is `test`, by the key's SHA-256."""
    bucket = int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) % 10
    return SPLITS[max(bucket - 7, 0)]
