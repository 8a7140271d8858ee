"""The check that organiser and participant both run. It needs the sources, and no references.

`metrics.check_hypothesis` decides what a file is. These rules add only what a submission may cost.
"""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from gec_hub.core import InputError, LimitError
from gec_hub.formats.folders import read_json
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.leaderboard.config import Limits
from gec_hub.leaderboard.names import folded
from gec_hub.leaderboard.records import FORMAT, Record
from gec_hub.leaderboard.upload import Upload, read_upload, upload_lines
from gec_hub.metrics.hypothesis import Checked, check_hypothesis
from gec_hub.metrics.retokenize import Guides

RULES_FILE = "rules.json"
SOURCE_FILE = "source.txt"
_FREE_WORK = 5_000_000
"""Allowed on top of the limit, so that a small test set has room for a looping line."""


def training_data_fault(allowed: Sequence[str] | None, declared: Sequence[str]) -> str | None:
    if allowed is None:
        return None
    choices = (*allowed, "none")
    others = [name for name in declared if folded(name) not in map(folded, choices)]
    if declared and not others:
        return None
    problem = f"{', '.join(others)} is not allowed" if others else "no training data is declared"
    return f"{problem}; this track's --training-data is some of {', '.join(choices)}"


class Rules(Record):
    """What a track accepts."""

    format: int = FORMAT
    kinds: tuple[str, ...] = ("text",)
    """The `hypothesis_kind` of each of its metrics."""
    limits: Limits = Limits()
    training_data: tuple[str, ...] | None = None
    ids: tuple[str, ...] | None = None
    language: str | None = None

    def read(
        self, upload: Upload, sources: Sequence[str], guides: Guides | None = None
    ) -> dict[str, Checked]:
        """The file as the metrics of each kind read it, if it is within the limits.

        `guides` are the gold's tokens. They change neither the verdict nor the notes.
        """
        lines = upload_lines(upload, self.limits)
        if not any(map(str.strip, lines)):
            raise InputError("there is no text in this file; check that the export worked", upload.name)
        with blaming(upload.name):
            by_kind = {
                kind: check_hypothesis(
                    sources,
                    lines,
                    kind,
                    upload.name,
                    self.ids,
                    guides=guides,
                    submission=True,
                    language=self.language,
                )
                for kind in self.kinds
            }
        if "text" in by_kind:
            _check_cost(_sizes(sources), _sizes(by_kind["text"].hypotheses), self.limits, upload.name)
        return by_kind


def _sizes(lines: Sequence[str]) -> list[int]:
    """Spaces are not counted, since some may be the gold's, and a rejection costs no quota."""
    return [sum(map(len, line.split())) for line in lines]


def _check_cost(sources: Sequence[int], lines: Sequence[int], limits: Limits, name: str) -> None:
    """Aligning a line costs the product of its size and its source's."""
    for number, (source, line) in enumerate(zip(sources, lines, strict=True), 1):
        if line > (longest := 2 * source + limits.line_characters):
            problem = f"{line:,} characters are over this line's limit of {longest:,}"
            raise LimitError(f"{problem}; shorten it, and give one line for each sentence", name, number)
    costs = [source * line for source, line in zip(sources, lines, strict=True)]
    if sum(costs) > limits.work * sum(source**2 for source in sources) + _FREE_WORK:
        problem = f"scoring would take over {limits.work:g} times the work of the sources, which is the limit"
        worst = costs.index(max(costs)) + 1
        raise LimitError(f"{problem}; shorten overlong lines, starting with this one", name, worst)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Whatever one file does to a scorer becomes that file's rejection, and stops no other."""
    try:
        yield
    except InputError:
        raise
    except (ArithmeticError, LookupError, MemoryError, RuntimeError, ValueError) as error:
        # The error's own text is withheld, since it may quote the references.
        message = f"the scorer failed on this file ({type(error).__name__}); please tell the organiser"
        raise InputError(message, name) from error


def _read_kit(kit: Path) -> tuple[Rules, list[str]]:
    if kit.is_file() and zipfile.is_zipfile(kit):
        with zipfile.ZipFile(kit) as archive, TemporaryDirectory() as folder:
            if {RULES_FILE, SOURCE_FILE} <= set(archive.namelist()):
                archive.extractall(folder, [RULES_FILE, SOURCE_FILE])
                return _read_kit(Path(folder))
    elif not kit.is_dir():
        return Rules(), read_lines(kit)
    elif (kit / RULES_FILE).is_file():
        return Rules.parse(read_json(kit / RULES_FILE), kit / RULES_FILE), read_lines(kit / SOURCE_FILE)
    raise InputError(f"no {RULES_FILE} here; give a track's kit (kit/TRACK) or a file of sources", kit)


def check(kit: StrPath, file: StrPath, *, training_data: Sequence[str] = ()) -> Sequence[str]:
    """Check a submission as the organiser will, and return the scorer's notes on it.

    Args:
        kit: a track's kit, zipped or not; or, for a correction task with the default limits, the sources.
        file: the system's output, or a zip that holds it.
        training_data: the corpora to declare, for a track that restricts them.
    """
    rules, sources = _read_kit(Path(kit))
    if fault := training_data_fault(rules.training_data, training_data):
        raise InputError(fault)
    by_kind = rules.read(read_upload(file, rules.limits), sources)
    return list(dict.fromkeys(note for checked in by_kind.values() for note in checked.notes))
