"""The user's segmentation dictionaries and thesaurus, read into the forms that a detector's folder holds."""

import re
from collections import Counter
from pathlib import Path

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.ngram_detection.script import normalise

_CILIN = re.compile(r"[A-Z][a-z]\d\d[A-Z]\d\d([=#@])(.*)")


def copy_dictionary(path: StrPath, target: Path) -> None:
    """Each line is a word, its frequency and perhaps its tag, the last two in either order."""
    frequencies: Counter[str] = Counter()
    tags: dict[str, str] = {}
    for number, line in enumerate(iter_lines(path), 1):
        if not line.strip():
            continue
        word, *fields = line.split()
        numbers = [field for field in fields if field.isdecimal()]
        if len(numbers) != 1 or len(fields) > 2:
            raise InputError(
                "expected a word, its frequency and perhaps a tag, as in `中国 129470 ns`", path, number
            )
        word = normalise(word)
        frequencies[word] += int(numbers[0])
        tags.setdefault(word, next((field for field in fields if field not in numbers), "x"))
    if not frequencies.total():
        raise InputError("no word has a frequency; give a dictionary in jieba's format", path)
    target.write_text(
        "".join(f"{word} {count} {tags[word]}\n" for word, count in frequencies.items()), "utf-8"
    )


def copy_thesaurus(path: StrPath, target: Path) -> None:
    """Only the `=` lines of Cilin list synonyms."""
    groups = []
    for number, line in enumerate(iter_lines(path), 1):
        match = _CILIN.fullmatch(line.strip())
        if line.strip() and not match:
            raise InputError("expected Cilin's format, as in `Aa01A02= 人类 生人`", path, number)
        if match and match[1] == "=":
            groups.append(" ".join(normalise(match[2]).split()) + "\n")
    if not groups:
        raise InputError("no line lists synonyms; those have `=` after their code", path)
    target.write_text("".join(groups), "utf-8")


def read_synonyms(path: Path) -> dict[str, list[list[str]]]:
    """The groups that each word is in."""
    groups: dict[str, list[list[str]]] = {}
    for group in map(str.split, iter_lines(path)):
        for word in group:
            groups.setdefault(word, []).append(group)
    return groups
