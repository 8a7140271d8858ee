"""Submissions and their results on disk.

    submissions/ID/submission.json   who sent what, and when
    submissions/ID/received.EXT      the file, byte for byte
    results/ID.json                  its Result, which can be made again
    results/ID.sentences.json        its edits per sentence, where references are public

A submission lands by renaming its whole folder, so a reader never sees a part of one.
"""

import hashlib
import json
import re
import unicodedata
from datetime import datetime
from pathlib import Path
from typing import Any

from gec_hub.core import InputError, Result
from gec_hub.core.result import RESULT_FORMAT
from gec_hub.formats.atomic import atomic_folder, write_atomic
from gec_hub.formats.folders import read_json
from gec_hub.leaderboard.records import FORMAT, Key, Moment, Name, Record, folded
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

    @property
    def entry(self) -> tuple[str, str, str]:
        """Of the submissions that share this, the board shows the latest."""
        return self.track, folded(self.team), folded(self.system)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _new_id(submission: Submission) -> str:
    names = dict.fromkeys((submission.track, submission.team, submission.system))
    plain = unicodedata.normalize("NFKD", " ".join(names)).encode("ascii", "ignore").decode()
    words = "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:70].rstrip("-")
    return f"{words}-{digest(submission.to_json().encode())[:10]}"


class Store:
    def __init__(self, folder: Path):
        self._submissions, self._results = folder / "submissions", folder / "results"
        self._known: dict[str, Submission] = {}

    def submissions(self) -> dict[str, Submission]:
        """Every accepted submission by id, oldest first. Only records not seen before are read."""
        ids = [path.name for path in self._submissions.glob("[!.]*/")]
        for id in set(ids) - set(self._known):
            path = self._submissions / id / RECORD_FILE
            self._known[id] = Submission.parse(read_json(path), path)
        return {id: self._known[id] for id in sorted(ids, key=self._order)}

    def _order(self, id: str) -> tuple[datetime, int, str]:
        return self._known[id].received, self._known[id].number, id

    def add(self, submission: Submission, upload: Upload) -> str:
        number = 1 + max((old.number for old in self.submissions().values()), default=0)
        submission = submission.model_copy(update={"number": number})
        id, suffix = _new_id(submission), Path(upload.name).suffix.lower()
        with atomic_folder(self._submissions / id) as folder:
            write_atomic(folder / f"received{suffix if suffix in ('.zip', '.gz') else '.txt'}", upload.data)
            write_atomic(folder / RECORD_FILE, submission.to_json())
        return id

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

    def save_result(self, id: str, result: Result, sentences: Any | None) -> None:
        """The result is written last, because it is what marks the submission as scored."""
        if sentences is None:
            self.sentences_path(id).unlink(missing_ok=True)
        else:
            record = {"format": FORMAT, "sentences": sentences}
            write_atomic(self.sentences_path(id), json.dumps(record, separators=(",", ":")))
        write_atomic(self._results / f"{id}.json", json.dumps(result.to_dict(), ensure_ascii=False) + "\n")
