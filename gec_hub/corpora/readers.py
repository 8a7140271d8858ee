"""Readers for the layouts that several corpora share."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from gec_hub.core import Edit, Example, InputError, Reference, Unit
from gec_hub.corpora.corpus import Report, github
from gec_hub.corpora.repair import repair
from gec_hub.formats.labels import parse_labels
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.formats.m2 import read_m2, to_example
from gec_hub.formats.parallel import read_parallel

MULTIGED = github("spraakbanken/multiged-2023", "ca393f19cc8a4af9c1101e6565992f81d5a9e7b8")

# Lang-8 holds raw control characters inside strings.
_decode = json.JSONDecoder(strict=False).decode
_SURROGATE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
_DAMAGE = re.compile("[\udc80-\udcff]+|\ufffd{2,}")


def decode_json(line: str) -> Any:
    """Half of a surrogate pair, which no file or table can hold, becomes U+FFFD."""
    if "\\ud" in line or "\\uD" in line:
        line = _SURROGATE.sub(lambda match: match[1] or "\ufffd", line)
    return _decode(line)


def text_references(texts: Iterable[str]) -> tuple[Reference, ...]:
    return tuple([Reference(text, None, number) for number, text in enumerate(texts)])


def m2_examples(paths: Sequence[Path], report: Report, language: str = "en") -> Iterator[Example]:
    for number, block in enumerate(chain.from_iterable(map(read_m2, paths))):
        yield repair(to_example(block, str(number), language), report)


def parallel_examples(
    paths: Sequence[Path], report: Report, language: str = "en", unit: Unit = "word"
) -> Iterator[Example]:
    """A file of sources, then one file for each reference."""
    for number, (source, *references) in enumerate(read_parallel(paths)):
        yield Example(str(number), source, text_references(references), language, unit)


def label_examples(paths: Sequence[Path], report: Report, language: str = "en") -> Iterator[Example]:
    """Each wrong token becomes an edit that flags it. There is no corrected text."""
    for number, (tokens, labels, _) in enumerate(parse_labels(iter_lines(paths[0]), paths[0])):
        flags = tuple(Edit(index, index + 1, None) for index, wrong in enumerate(labels) if wrong)
        yield Example(str(number), " ".join(tokens), (Reference(None, flags),), language)


def damaged_lines(path: StrPath, report: Report) -> list[str]:
    """For releases in which characters lost bytes. The rest of each becomes one U+FFFD, so offsets hold."""
    try:
        text = "\n".join(iter_lines(path))
    except InputError:
        if not Path(path).is_file():
            raise
        text = Path(path).read_text("utf-8-sig", "surrogateescape")
    text, count = _DAMAGE.subn("\ufffd", text)
    if count > max(10, len(text) // 1000):
        raise InputError("this is not in the encoding of the release; fetch it again", path)
    report["characters repaired: bytes lost"] += count
    return text.split("\n")


def json_records(path: StrPath, report: Report | None = None) -> Iterator[tuple[int, Any]]:
    """Each line's number and value. A damaged line is counted in `report`; with no report it is an error."""
    for number, line in enumerate(iter_lines(path), 1):
        try:
            yield number, decode_json(line)
        except (ValueError, RecursionError) as error:
            if not line.strip():
                continue
            if report is None:
                raise InputError(f"not JSON ({error}); write one whole record a line", path, number) from None
            report["records dropped: not JSON"] += 1
