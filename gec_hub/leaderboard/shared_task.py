"""A task folder: accepting submissions, and bringing their results up to date."""

import logging
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from gec_hub.core import InputError, Result
from gec_hub.formats.lines import StrPath
from gec_hub.leaderboard.config import read_config
from gec_hub.leaderboard.judge import Judge, load_judge
from gec_hub.leaderboard.publish import publish
from gec_hub.leaderboard.records import folded, show_time
from gec_hub.leaderboard.standings import Board, Entry, Standings, tables
from gec_hub.leaderboard.store import Store, Submission, digest
from gec_hub.leaderboard.upload import Upload, read_upload

logger = logging.getLogger(__name__)


class Receipt(NamedTuple):
    id: str
    submission: Submission
    result: Result
    repeated: bool
    """The same file and declarations were already on the board, so nothing was added and no quota used."""
    remaining: int | None
    """How many more submissions the team may make now, if there is a quota."""


def system_name(filename: str) -> str:
    for suffix in (".gz", ".zip", ".txt", ".tsv", ".out"):
        filename = filename.removesuffix(suffix)
    return filename


class SharedTask:
    """`data_dir` says where the corpora of named tasks are, in place of the setting in `task.yaml`."""

    def __init__(self, folder: StrPath, data_dir: StrPath | None = None):
        self.folder, self._data_dir = Path(folder), data_dir
        self.config, self.store = read_config(self.folder), Store(self.folder)
        self._judges: dict[str, Judge] = {}
        self._rescored = 0

    def judge(self, track: str) -> Judge:
        name = self.config.tracks[track].test_set
        if name not in self._judges:
            test_set = self.config.test_sets[name]
            self._judges[name] = load_judge(test_set, self.config.limits, self.folder, self._data_dir)
        return self._judges[name]

    def submit(
        self,
        file: StrPath,
        *,
        team: str,
        system: str | None = None,
        track: str | None = None,
        training_data: Sequence[str] = (),
        received: datetime | str | None = None,
    ) -> Receipt:
        """Check, score and store a file. A rejection raises InputError and leaves nothing behind."""
        track = self.config.choose_track(track)
        upload = read_upload(file, self.config.limits)
        declared = {
            "team": team,
            "system": system or system_name(upload.name),
            "training_data": training_data,
        }
        facts = {"filename": upload.name, "sha256": digest(upload.data)}
        when = received or datetime.now(UTC)
        submission = Submission.parse({"track": track, "received": when, **declared, **facts})
        judge, repeat = self.judge(track), self._admit(submission)
        stored = self.store.result(repeat) if repeat else None
        if repeat and stored and self._is_current(repeat, stored, upload, judge):
            return Receipt(repeat, submission, stored, True, self._remaining(submission))
        judge.rules(self.config.tracks[track]).check_training_data(submission.training_data)
        # Scoring happens outside the lock, so that a slow file holds up nobody else.
        result, sentences = judge.score(upload, submission.system)
        with FileLock(self.folder / ".submit.lock"):
            repeat = self._admit(submission)
            id = repeat or self.store.add(submission, upload)
            self.store.save_result(id, result, sentences)
            return Receipt(id, submission, result, bool(repeat), self._remaining(submission))

    def _admit(self, new: Submission) -> str | None:
        """Enforce the deadline and quota, unless `new` repeats a stored submission: then return its id."""
        stored = self.store.submissions().items()
        same = [(id, old) for id, old in stored if old.entry == new.entry and old.received <= new.received]
        if same and (same[-1][1].sha256, same[-1][1].training_data) == (new.sha256, new.training_data):
            return same[-1][0]
        deadline = self.config.deadline
        if deadline and new.received.replace(microsecond=0) > deadline:
            raise InputError(
                f"the deadline was {show_time(deadline)}; this came at {show_time(new.received)}"
            )
        for period, (limit, used) in self._quota_use(new).items():
            if used >= limit:
                raise InputError(f"{new.team} has used its quota of {limit} {period} in track {new.track}")
        return None

    def _quota_use(self, new: Submission) -> dict[str, tuple[int, int]]:
        team, quota = folded(new.team), self.config.quota
        stored = self.store.submissions().values()
        days = [old.received.date() for old in stored if old.track == new.track and folded(old.team) == team]
        periods = {
            "in total": (quota.total, len(days)),
            "a day (UTC)": (quota.per_day, days.count(new.received.date())),
        }
        return {period: (limit, used) for period, (limit, used) in periods.items() if limit}

    def _remaining(self, submission: Submission) -> int | None:
        return min(
            (max(limit - used, 0) for limit, used in self._quota_use(submission).values()), default=None
        )

    def _is_current(self, id: str, result: Result, upload: Upload, judge: Judge) -> bool:
        has_sentences = not judge.viewer or self.store.sentences_path(id).exists()
        return has_sentences and judge.made(result, upload)

    def _refresh(self, id: str, submission: Submission) -> tuple[Result | None, str | None]:
        """The submission's result, scored again if it is out of date, and what stopped that."""
        result, path = self.store.result(id), self.store.received(id)
        if path is None:
            return result, None if result else "the submitted file and its result are both missing"
        judge, upload = self.judge(submission.track), Upload(submission.filename, path.read_bytes())
        if result and self._is_current(id, result, upload, judge):
            return result, None
        logger.info("scoring %s", id)
        try:
            result, sentences = judge.score(upload, submission.system)
        except InputError as error:
            logger.warning("%s is not ranked: %s", id, error)
            # An old result may stay only where its signature sets it apart.
            return (None if result and judge.is_comparable(result) else result), str(error)
        self.store.save_result(id, result, sentences)
        self._rescored += 1
        return result, None

    def _standings(self, name: str, submissions: dict[str, Submission]) -> Standings:
        track = self.config.tracks[name]
        entries, unscored = [], []
        for id, submission in submissions.items():
            result, problem = self._refresh(id, submission)
            if result:
                entries.append(Entry(id, submission, result._replace(system=submission.system)))
            if problem:
                unscored.append((submission, problem))
        judge = self.judge(name) if self._needs_gold(name) else None
        gold = judge.viewer.gold() if judge and judge.viewer else None
        return Standings(name, track, tables(entries, judge.signatures if judge else None), unscored, gold)

    def _needs_gold(self, track: str) -> bool:
        """A named task's corpus is not needed to show a board that was shared without its files."""
        test_set = self.config.test_set_of(track)
        if not test_set.task or self._data_dir or test_set.data_dir:
            return True
        ids = [id for id, submission in self.store.submissions().items() if submission.track == track]
        return not ids or any(map(self.store.received, ids))

    def board(self) -> Board:
        """Rank each system's latest submission, first scoring whatever has no current result."""
        submissions, self._rescored = self.store.submissions(), 0
        latest = set({submission.entry: id for id, submission in submissions.items()}.values())
        for name in sorted(
            {submission.track for submission in submissions.values()} - set(self.config.tracks)
        ):
            logger.warning("the submissions to track %s are not shown: task.yaml has no such track", name)
        tracks = [
            self._standings(
                name, {id: s for id, s in submissions.items() if s.track == name and id in latest}
            )
            for name in self.config.tracks
        ]
        return Board(self.config, tracks, self._rescored)

    def write_kits(self) -> None:
        """Write `kit/TRACK`, which holds the sources and rules for participants."""
        files: dict[str, str] = {}
        for name, track in self.config.tracks.items():
            if self._needs_gold(name):
                kit = self.judge(name).kit(track)
                files |= {f"{name}/{file}": text for file, text in kit.items()}
        if files:
            publish(self.folder / "kit", files)

    def build(self, out: StrPath) -> Board:
        """Bring the results and kits up to date, and write the site."""
        from gec_hub.leaderboard.site import render_site

        if self.folder.resolve().is_relative_to(Path(out).resolve()):
            raise InputError("publishing this folder would publish the gold; give the site its own", out)
        with FileLock(self.folder / ".build.lock"):
            board = self.board()
            self.write_kits()
            publish(Path(out), render_site(board, self.store))
        return board
