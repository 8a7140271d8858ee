"""The comparable corpus: clean text, and machine translations that stand in for what learners write."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from gec_hub.core import InputError, batched
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.formats.outputs import check_output, write_output
from gec_hub.noise import Noiser, clean_sentences
from gec_hub.smt.stages import Stages, file_digest, open_stages, read_text, write_text
from gec_hub.text import get_language, identify_language

_BLOCK = 512
"""Sentences that are translated between two saves."""


def sentences(paths: Iterable[StrPath], language: str, length: tuple[int, int]) -> Iterator[str]:
    """The distinct sentences of some files that are within the length limit, as words with spaces between."""
    (fewest, most), writing = length, get_language(language)
    seen: set[int] = set()
    for path in paths:
        # A Chinese word has about one and a half characters.
        for tokens in clean_sentences(path, language, fewest, most if writing.spaced else most * 3 // 2):
            words = tokens if writing.spaced else writing.split("".join(tokens))
            line = " ".join(words)
            if fewest <= len(words) <= most and hash(line) not in seen:
                seen.add(hash(line))
                yield line


def read_corpus(stages: Stages, paths: Sequence[StrPath], language: str, length: tuple[int, int]) -> Path:
    def build(folder: Path) -> dict[str, Any]:
        for path in paths:
            sample = " ".join(line[:500] for line in islice(iter_lines(path), 200))
            if sample.strip() and not get_language(language).recognises(sample):
                found = identify_language(sample).code
                raise InputError(
                    f"this text looks like {found}, not {language}; set --lang, or leave it out", path
                )
        size = write_text(folder, sentences(paths, language, length))
        if not size["sentences"]:
            raise InputError(
                f"no whole sentence of {length[0]} to {length[1]} words in {', '.join(map(str, paths))}; "
                "give running text, with its capitals and full stops"
            )
        return size

    return stages.get("sentences", [list(map(file_digest, paths)), language, length], build)


def noised(lines: Iterable[str], noiser: Noiser) -> Iterator[str]:
    """Lines of words with synthetic errors. Chinese is noised by characters and segmented again."""
    for number, line in enumerate(lines):
        if noiser.unit == "word":
            yield " ".join(noiser.corrupt(line.split(), number)[0])
        else:
            characters = noiser.corrupt(line.replace(" ", ""), number)[0]
            yield " ".join(get_language(noiser.language).split("".join(characters)))


def _translate(
    stages: Stages, path: StrPath, model: list[str | None], load: Callable[[], Any]
) -> Iterator[Path]:
    def build(block: list[str], folder: Path) -> dict[str, Any]:
        return write_text(folder, (" ".join(text.split()) for text in load()(block)))

    for block in batched(filter(str.strip, iter_lines(path)), _BLOCK):
        yield stages.get("translations", [model, block], partial(build, block)) / "text.txt"


def make_comparable(
    paths: Sequence[StrPath],
    out: StrPath,
    language: str = "en",
    model: str | None = None,
    codes: tuple[str | None, str | None] = (None, None),
    length: tuple[int, int] = (3, 80),
) -> int:
    """Write the pseudo-learner side, and return its number of sentences.

    With a Hub `model` the files are foreign text, one sentence a line, and `codes` name the two languages
    to a multilingual model. Without one the files are translations already.
    """

    @cache
    def translator() -> Any:
        from gec_hub.lm.translation import Translator

        return Translator(str(model), *codes)

    check_output(out)
    with open_stages("comparable" if out == "-" else out) as stages:
        if model:
            blocks = (_translate(stages, path, [model, *codes], translator) for path in paths)
            paths = list(chain.from_iterable(blocks))
        lines = read_text(read_corpus(stages, paths, language, length))
    write_output(out, (f"{line}\n" for line in lines))
    return len(lines)
