"""The check that organiser and participant both run. It needs the sources, and no references."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat
from pathlib import Path
from typing import Literal

from gec_hub.core import InputError, LimitError
from gec_hub.formats.folders import read_json
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.leaderboard.config import Limits
from gec_hub.leaderboard.records import FORMAT, Record, folded
from gec_hub.leaderboard.upload import Upload, read_upload, upload_lines
from gec_hub.metrics import check_hypothesis
from gec_hub.metrics.hypothesis import without_blank_end

RULES_FILE = "rules.json"
SOURCE_FILE = "source.txt"
_M2_EDIT = re.compile(r"A -?\d+ -?\d+\|\|\|")
_FREE_WORK = 5_000_000
"""Allowed on top of the limit, so that a small test set has room for a looping line."""


class Rules(Record):
    """What a track accepts."""

    format: int = FORMAT
    kinds: tuple[Literal["text", "labels", "flags", "cged"], ...] = ("text",)
    limits: Limits = Limits()
    training_data: tuple[str, ...] | None = None
    ids: tuple[str, ...] | None = None

    def check_training_data(self, declared: Sequence[str]) -> None:
        if self.training_data is None:
            return
        allowed = {folded(name) for name in (*self.training_data, "none")}
        others = [name for name in declared if folded(name) not in allowed]
        if others or not declared:
            problem = f"{', '.join(others)} is not allowed" if others else "no training data is declared"
            choices = ", ".join((*self.training_data, "none"))
            raise InputError(f"{problem}; in this track, declare some of {choices} with --training-data")

    def read(self, upload: Upload, sources: Sequence[str]) -> list[str]:
        """The file's lines, if they are within the limits."""
        lines = upload_lines(upload, self.limits)
        if not any(map(str.strip, lines)):
            raise InputError("there is no text in this file; check that the export worked", upload.name)
        lines = without_blank_end(lines, len(sources))
        if lines[0].startswith("S ") and any(map(_M2_EDIT.match, lines)):
            # Given its own edits, a scorer would count whatever spans and repeats a team chose to write.
            raise InputError("this is an M2 file; submit the corrected sentences, one a line", upload.name)
        _check_lengths(sources, lines, self.limits, upload.name)
        if len(lines) == len(sources):
            _check_work(sources, lines, self.limits, upload.name)
        return lines

    def check(self, upload: Upload, sources: Sequence[str]) -> list[str]:
        """Raise what the organiser's scorer would raise, or return its notes."""
        lines = self.read(upload, sources)
        with addressing_participants(upload.name):
            checked = [check_hypothesis(sources, lines, kind, upload.name, self.ids) for kind in self.kinds]
        return list(dict.fromkeys(for_participants(note) for one in checked for note in one.notes))


def _check_lengths(sources: Sequence[str], lines: Sequence[str], limits: Limits, name: str) -> None:
    for number, (source, line) in enumerate(zip(chain(sources, repeat("")), lines, strict=False), 1):
        if len(line) > (longest := 2 * len(source) + limits.line_characters):
            problem = f"{len(line):,} characters are over this line's limit of {longest:,}"
            raise LimitError(f"{problem}; shorten it, and give one line for each sentence", name, number)


def _check_work(sources: Sequence[str], lines: Sequence[str], limits: Limits, name: str) -> None:
    """Aligning a line costs the product of its length and its source's."""
    costs = [len(source) * len(line) for source, line in zip(sources, lines, strict=False)]
    if sum(costs) > limits.work * sum(len(source) ** 2 for source in sources) + _FREE_WORK:
        problem = f"scoring would take over {limits.work:g} times the work of the sources, which is the limit"
        worst = costs.index(max(costs)) + 1
        raise LimitError(f"{problem}; shorten overlong lines, starting with this one", name, worst)


def for_participants(message: str) -> str:
    """A scorer's message without its offer of `--as-is`, which a shared task does not make."""
    return re.sub(r"[,;][^,;.]*--as-is[^,;.]*", "", message)


@contextmanager
def addressing_participants(name: str) -> Iterator[None]:
    """Whatever one file does to a scorer becomes that file's rejection, and stops no other."""
    try:
        yield
    except InputError as error:
        raise type(error)(for_participants(error.message), error.path, error.line) from None
    except (ArithmeticError, LookupError, MemoryError, RuntimeError, ValueError) as error:
        # The error's own text is withheld, since it may quote the references.
        message = f"the scorer failed on this file ({type(error).__name__}); please tell the organiser"
        raise InputError(message, name) from error


def check(kit: StrPath, file: StrPath, *, training_data: Sequence[str] = ()) -> Sequence[str]:
    """Check a submission as the organiser will, and return the scorer's notes on it.

    `kit` is a track's kit folder or, for a correction task with the default limits, the sources alone.
    """
    path = Path(kit)
    if not path.is_dir():
        rules, sources = Rules(), read_lines(path)
    elif (path / RULES_FILE).is_file():
        rules = Rules.parse(read_json(path / RULES_FILE), path / RULES_FILE)
        sources = read_lines(path / SOURCE_FILE)
    else:
        raise InputError(f"no {RULES_FILE} here; give a track's kit (kit/TRACK) or a file of sources", kit)
    rules.check_training_data(training_data)
    return rules.check(read_upload(file, rules.limits), sources)
