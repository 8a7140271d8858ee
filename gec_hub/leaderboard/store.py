"""Submissions and their results on disk.

    submissions/ID/submission.json   who sent what, and when
    submissions/ID/received.EXT      the file, byte for byte
    results/ID.json                  its Result, which can be made again
    results/ID.sentences.json        its edits per sentence, where references are public

A submission lands by renaming its whole folder, so a reader never sees a part of one.
"""

import hashlib
import json
from datetime import datetime
from functools import cached_property
from pathlib import Path

from gec_hub.core import InputError, Result
from gec_hub.core.result import RESULT_FORMAT
from gec_hub.formats.atomic import atomic_folder, write_atomic
from gec_hub.formats.folders import read_json
from gec_hub.leaderboard.names import Name, folded, slug
from gec_hub.leaderboard.records import FORMAT, Key, Record
from gec_hub.leaderboard.times import Moment, to_second
from gec_hub.leaderboard.upload import Upload

RECORD_FILE = "submission.json"


class Submission(Record):
    format: int = FORMAT
    track: Key
    team: Name
    system: Name
    training_data: tuple[Name, ...] = ()
    received: Moment
    number: int = 0
    """The order of storing, which decides between equal times."""
    filename: str
    sha256: str
    origin: str | None = None
    """For a file from an inbox, a hash of its place there and of its declarations."""
    withdrawn: Moment | None = None

    @cached_property
    def entry(self) -> tuple[str, str, str]:
        """Of the submissions that share this, the board shows the latest."""
        return self.track, folded(self.team), folded(self.system)

    @property
    def key(self) -> str:
        """Names the system in a page's address, whichever of its submissions is on the board."""
        return f"{slug(self.team, self.system)}-{digest(json.dumps(self.entry[1:]).encode())[:6]}".lstrip("-")

    def repeats(self, other: "Submission") -> bool:
        """Whether both are the same file of the same system, with the same training data."""
        data = [set(map(folded, one.training_data)) for one in (self, other)]
        return (self.entry, self.sha256, data[0]) == (other.entry, other.sha256, data[1])


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _new_id(submission: Submission) -> str:
    words = slug(submission.track, submission.team, submission.system)
    return f"{words}-{digest(submission.to_json().encode())[:10]}"


class Store:
    def __init__(self, folder: Path):
        self._submissions, self._results = folder / "submissions", folder / "results"
        self._known: dict[str, Submission] = {}
        self._stamps: dict[str, tuple[int, int]] = {}

    def submissions(self) -> dict[str, Submission]:
        """Every accepted submission by id, oldest first. Only new and changed records are read."""
        ids = [path.name for path in self._submissions.glob("[!.]*/")]
        for id in ids:
            path = self._submissions / id / RECORD_FILE
            stamp = (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else (0, 0)
            if stamp != self._stamps.get(id):
                self._known[id], self._stamps[id] = Submission.parse(read_json(path), path), stamp
        return {id: self._known[id] for id in sorted(ids, key=self._order)}

    def _order(self, id: str) -> tuple[datetime, int, str]:
        return to_second(self._known[id].received), self._known[id].number, id

    def add(self, submission: Submission, upload: Upload | None) -> str:
        """Without its file, a submission is only as good as the Result that is stored for it."""
        number = 1 + max((old.number for old in self.submissions().values()), default=0)
        submission = submission.model_copy(update={"number": number})
        id, suffix = _new_id(submission), Path(submission.filename).suffix.lower()
        name = f"received{suffix if suffix in ('.zip', '.gz') else '.txt'}"
        with atomic_folder(self._submissions / id) as folder:
            if upload:
                write_atomic(folder / name, upload.data)
            write_atomic(folder / RECORD_FILE, submission.to_json())
        return id

    def update(self, id: str, submission: Submission) -> None:
        write_atomic(self._submissions / id / RECORD_FILE, submission.to_json())

    def received(self, id: str) -> Path | None:
        """The submitted file. A board can be shared without these."""
        return next((self._submissions / id).glob("received.*"), None)

    def result(self, id: str) -> Result | None:
        """The stored result, or None if it is missing or damaged and so has to be made again."""
        path = self._results / f"{id}.json"
        try:
            record = json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        try:
            return Result.from_dict(record)
        except InputError as error:
            version = record.get("format") if isinstance(record, dict) else None
            if isinstance(version, int) and version > RESULT_FORMAT:
                raise InputError(error.message, path) from None
            return None

    def sentences_path(self, id: str) -> Path:
        return self._results / f"{id}.sentences.json"

    def save_result(self, id: str, result: Result, sentences: object | None) -> None:
        """The result is written last, because it is what marks the submission as scored."""
        if sentences is None:
            self.sentences_path(id).unlink(missing_ok=True)
        else:
            record = {"format": FORMAT, "sentences": sentences}
            write_atomic(self.sentences_path(id), json.dumps(record, separators=(",", ":")))
        write_atomic(self._results / f"{id}.json", json.dumps(result.to_dict(), ensure_ascii=False) + "\n")
