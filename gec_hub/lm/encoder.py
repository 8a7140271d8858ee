"""How an n-gram model turns text into symbols: words, characters, or the classes of words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gec_hub.core import InputError, LimitError, Unit, batched
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.lm.vocabulary import END, SPECIALS, Vocabulary, split
from gec_hub.text import get_language, identify_language

MAX_TOKENS = (1 << 31) - 1


def read_classes(path: StrPath) -> dict[str, str]:
    """A file with a word and its class on each line, as mkcls and word2vec write them.

    Args:
        path: the file.
    """
    classes: dict[str, str] = {}
    for number, line in enumerate(iter_lines(path), 1):
        fields = split(line)
        if fields and len(fields) != 2:
            raise InputError(f"expected a word and its class, but found {len(fields)} fields", path, number)
        if fields and classes.setdefault(fields[0], fields[1]) != fields[1]:
            raise InputError(f"{fields[0]!r} already has another class; give each word one", path, number)
    if not classes:
        raise InputError("no classes here; put a word and its class on each line", path)
    return classes


def sentences_of(paragraphs: Iterable[str], language: str) -> Iterator[str]:
    sentences = get_language(language).sentences
    for text in paragraphs:
        yield from (text[start:end] for start, end in sentences(text))


class Encoder:
    """How an n-gram model turns text into symbols.

    Args:
        unit: whether a symbol is a word or a character.
        language: the code of the language whose tokeniser splits raw text. Without it, words end at spaces.
        classes: the class that each word stands for. A word without one stands for `<unk>`.
    """

    def __init__(
        self, unit: Unit = "word", language: str | None = None, classes: Mapping[str, str] | None = None
    ):
        self.unit, self.language, self.symbols = unit, language, Vocabulary()
        self._members = self.symbols
        self._class_of: np.ndarray | None = None
        if classes:
            classes = {**classes, **dict(zip(SPECIALS, SPECIALS, strict=True))}
            self._members = Vocabulary()
            members = self._members.ids(list(classes), grow=True)
            self._class_of = np.zeros(len(self._members), np.uint32)
            self._class_of[members] = self.symbols.ids(list(classes.values()), grow=True)

    def _spaced(self, lines: Sequence[str]) -> Sequence[str]:
        if self.unit == "char":
            return [" ".join("".join(line.split())) for line in lines]
        if self.language:
            words = get_language(self.language).split
            return [" ".join(words(line)) for line in lines]
        return lines

    def _symbols_of(self, members: np.ndarray) -> np.ndarray:
        return members if self._class_of is None else self._class_of[members]

    def tokens(self, line: str) -> list[str]:
        return [word for word in split(self._spaced([line])[0]) if word not in SPECIALS[1:]] + [SPECIALS[END]]

    def ids(self, words: Sequence[str]) -> np.ndarray:
        """One symbol id for each word."""
        return self._symbols_of(self._members.ids(words))

    def encode(self, lines: Sequence[str], grow: bool = False) -> np.ndarray:
        """The symbol ids of each line, then END."""
        return self._symbols_of(self._members.encode(self._spaced(lines), grow and self._class_of is None))

    def read_corpus(self, lines: Iterable[str]) -> np.ndarray:
        """Encode a stream of training text, less its blank lines, and add its words to the vocabulary."""
        blocks, tokens = [np.empty(0, np.uint32)], 0
        for batch in batched(filter(str.strip, lines), 4096):
            if not tokens:
                self.check_segmented(batch[:200])
            blocks.append(self.encode(batch, grow=True))
            tokens += len(blocks[-1])
            if tokens > MAX_TOKENS:
                raise LimitError(f"the corpus has more than {MAX_TOKENS:,} tokens; use part of it")
        ids = np.concatenate(blocks)
        if not np.any(ids != END):
            raise InputError("the corpus has no text; give it one sentence a line")
        return ids

    def check_segmented(self, lines: Sequence[str]) -> None:
        """Refuse a language written without spaces where each line would be taken for one word."""
        sample = " ".join(line[:1000] for line in lines)
        if self.unit == "word" and not self.language and len(sample) > 6 * len(sample.split()) + len(lines):
            language = identify_language(sample)
            if not language.spaced:
                raise InputError(
                    "this text has no spaces between its words; split it, or build or import the model "
                    f"with --lang {language.code} or --unit char"
                )

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the vocabulary, and return what `load` needs of the folder's configuration."""
        self.symbols.save(folder / "symbols.txt")
        if self._class_of is not None:
            self._members.save(folder / "members.txt")
            np.save(folder / "classes.npy", self._class_of)
        return {"unit": self.unit, "language": self.language, "classes": self._class_of is not None}

    @classmethod
    def load(cls, folder: Path, config: Mapping[str, Any]) -> "Encoder":
        encoder = cls(config["unit"], config["language"])
        encoder.symbols = encoder._members = Vocabulary.load(folder / "symbols.txt")
        if config["classes"]:
            encoder._members = Vocabulary.load(folder / "members.txt")
            encoder._class_of = np.load(folder / "classes.npy")
        return encoder
