"""Build a word list from a corpus, and keep it in a folder."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from gec_hub.core import InputError
from gec_hub.formats.folders import Manifest
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.spelling.lexicon import Counts, Lexicon, built_in
from gec_hub.text import get_language

MODEL_TYPE = "gec-spelling"
_FILES = {"config.json", "words.txt", "pairs.txt"}
_MANIFEST = Manifest(MODEL_TYPE, "gec-hub spelling build", version_key="format_version")


def _count(lines: Iterable[str]) -> tuple[Counter[str], Counter[str]]:
    words: Counter[str] = Counter()
    pairs: Counter[str] = Counter()
    for line in lines:
        tokens = [token if token.isalpha() else "" for token in get_language("en").split(line.lower())]
        words.update(filter(None, tokens))
        pairs.update(f"{first} {second}" for first, second in pairwise(tokens) if first and second)
    return words, pairs


def _table(counts: Counter[str], least: int) -> list[str]:
    return [f"{key} {count}\n" for key, count in counts.most_common() if count >= least]


def build(
    lines: Iterable[str], folder: StrPath, min_count: int = 3, alone: bool = False, overwrite: bool = False
) -> dict[str, Any]:
    """Save the words that occur `min_count` times, to join the built-in lists or to stand `alone`."""
    with _MANIFEST.replacing(folder, _FILES, overwrite) as partial:
        word_counts, pair_counts = _count(lines)
        words, pairs = _table(word_counts, min_count), _table(pair_counts, max(min_count, 2))
        if not words:
            raise InputError(f"no word occurs {min_count} times; give more text, or lower --min-count")
        (partial / "words.txt").write_text("".join(words), "utf-8")
        (partial / "pairs.txt").write_text("".join(pairs), "utf-8")
        sizes = {"words": len(words), "pairs": len(pairs)}
        return _MANIFEST.write(partial, {"language": "en", "alone": alone, "min_count": min_count, **sizes})


def _read_table(path: Path) -> Mapping[str, int]:
    """People add words to these files by hand, so a count may be left out."""
    counts: Counter[str] = Counter()
    for fields in filter(None, map(str.split, map(str.lower, iter_lines(path)))):
        count = int(fields.pop()) if fields[-1].isdecimal() else 1
        counts[" ".join(fields)] += max(count, 1)
    return counts


def read(folder: StrPath) -> Lexicon:
    path, alone = Path(folder), _MANIFEST.read(folder).get("alone")
    own = Counts(_read_table(path / "words.txt"), lambda: _read_table(path / "pairs.txt"))
    return Lexicon([own] if alone else [*built_in(), own])
