"""The word lists of SymSpell, pyspellchecker and LemmInflect, as text that is quick to open.

A table of counts has lines of `key count`. The others have sorted lines of `word,label,one/another`, and a
later line replaces an earlier one with the same word and label.
"""

import gzip
import json
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path
from typing import Self

_TAGS = {"noun": ("NN", "NNS"), "adj": ("JJ", "JJR", "JJS"), "verb": ("VB", "VBD", "VBN", "VBG", "VBZ")}
# LemmInflect keeps these verbs in its code, where they hide whatever its list says of the same words.
_IRREGULAR = {
    "be": "was/were,been,being,is", "can": "could", "may": "might", "will": "would", "shall": "should",
    "must": "must", "ought": "ought", "dare": "",
}  # fmt: skip


def _resource(package: str, name: str) -> str:
    """Read without importing the package: LemmInflect would import spaCy."""
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is a dependency"
    content = (Path(spec.origin).parent / name).read_bytes()
    return (gzip.decompress(content) if name.endswith(".gz") else content).decode("utf-8-sig")


def _rows(name: str) -> Iterator[list[str]]:
    lines = map(str.strip, _resource("lemminflect", f"resources/{name}").splitlines())
    return (line.split(",") for line in lines if line and line[0] != "#")


def _sorted(rows: Iterable[Iterable[str]]) -> str:
    lines = (f"{word},{label},{forms.lower()}" for word, label, forms in rows if word.islower())
    return "\n".join(sorted(lines, key=lambda line: line[: line.index(",") + 1]))


def _lemmas() -> str:
    rows = [*_rows("lemma_lu.csv.gz"), *_rows("lemma_overrides.csv")]
    return _sorted((word, part.upper().replace("MODAL", "AUX"), lemmas) for word, part, lemmas in rows)


def _inflections() -> str:
    rows = [row for row in _rows("infl_lu.csv.gz") if row[0] not in _IRREGULAR]
    rows += [[verb, "verb", *forms.split(",")] for verb, forms in _IRREGULAR.items()]
    tagged = (
        (lemma, tag, form)
        for lemma, part, *forms in rows
        for tag, form in zip(_TAGS.get(part, ()), [lemma, *forms], strict=False)
        if form
    )
    return _sorted([*tagged, *_rows("infl_overrides.csv")])


def _american() -> str:
    counts = json.loads(_resource("spellchecker", "resources/en.json.gz"))
    return "\n".join(f"{word} {count}" for word, count in counts.items())


_SOURCES: dict[str, Callable[[], str]] = {
    "words": lambda: _resource("symspellpy", "frequency_dictionary_en_82_765.txt"),
    "pairs": lambda: _resource("symspellpy", "frequency_bigramdictionary_en_243_342.txt"),
    "american": _american,
    "lemmas": _lemmas,
    "inflections": _inflections,
}


class Tables:
    """Each table is read when it is first needed."""

    def __init__(self, read: Callable[[str], str]):
        self._read = read
        self._lines = cache(lambda name: read(name).splitlines())
        self.counts = cache(self._counts)
        self.files = cache(self._files)

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        return cls(lambda name: gzip.decompress(files[f"{name}.txt.gz"]).decode())

    def _files(self) -> dict[str, bytes]:
        """What `from_files` opens. The same tables give the same bytes."""
        return {f"{name}.txt.gz": gzip.compress(self._read(name).encode(), 6, mtime=0) for name in _SOURCES}

    def _counts(self, name: str) -> dict[str, int]:
        """`words` by falling frequency and `pairs`, which are mostly British, or `american` words."""
        lines = self._read(name).splitlines()
        return {key: int(count) for key, _, count in map(str.rpartition, lines, repeat(" "))}

    def entry(self, name: str, word: str) -> dict[str, tuple[str, ...]]:
        """A word's `lemmas` by part of speech, or a lemma's `inflections` by Penn Treebank tag."""
        lines, found = self._lines(name), {}
        # "-" is the character after ",".
        for line in lines[bisect_left(lines, f"{word},") : bisect_left(lines, f"{word}-")]:
            _, label, forms = line.split(",")
            found[label] = tuple(forms.split("/"))
        return found


@cache
def installed() -> Tables:
    """The tables of the packages that are installed now."""
    return Tables(lambda name: _SOURCES[name]())
