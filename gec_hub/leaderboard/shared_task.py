"""A task folder: accepting and withdrawing submissions, and bringing their results up to date."""

import logging
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from gec_hub.core import InputError, Result
from gec_hub.formats.lines import StrPath
from gec_hub.leaderboard import times
from gec_hub.leaderboard.config import read_config
from gec_hub.leaderboard.history import History
from gec_hub.leaderboard.judge import Judge, describe_task, load_judge
from gec_hub.leaderboard.names import folded, is_visible
from gec_hub.leaderboard.overall import overall_standings
from gec_hub.leaderboard.privacy import check_site_folder
from gec_hub.leaderboard.publish import publish
from gec_hub.leaderboard.standings import Board, Entry, Standings, tables
from gec_hub.leaderboard.store import Store, Submission, digest
from gec_hub.leaderboard.upload import Upload, read_upload, system_name

logger = logging.getLogger(__name__)


class Receipt(NamedTuple):
    """What became of a file that was not rejected."""

    id: str
    submission: Submission
    result: Result
    repeated: bool
    """The same file and declarations were already stored, so nothing was added and no quota used."""
    remaining: int | None
    """How many more submissions the team may make now, if there is a quota."""
    on_board: bool = True
    """False only for an inbox's old file, whose submission has since been replaced, withdrawn or barred."""


class Withdrawal(NamedTuple):
    """A submission that was taken back."""

    id: str
    submission: Submission
    successor: Submission | None
    """The system's earlier submission, which the board now shows."""


class SharedTask:
    """An open task folder, which reads its gold once for any number of submissions.

    Args:
        folder: the task folder.
        data_dir: where the corpora of named tasks are, in place of the setting in `task.yaml`.
    """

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

    def history(self, track: str) -> History:
        return History(self.config, track, self.store.submissions())

    def submit(
        self,
        file: StrPath,
        *,
        team: str,
        system: str | None = None,
        track: str | None = None,
        training_data: Sequence[str] = (),
        received: date | str | None = None,
        origin: str | None = None,
    ) -> Receipt:
        """Check, score and store a file. A rejection raises InputError and leaves nothing behind.

        `received` is when the file came, if not just now. `origin` is set by `submit_folder`.
        """
        track, when = self.config.choose_track(track), times.time_received(received)
        upload = read_upload(file, self.config.limits)
        names = {"team": team, "system": system or system_name(upload.name)}
        facts = {"filename": upload.name, "sha256": digest(upload.data), "received": when, "origin": origin}
        submission = Submission.parse({"track": track, **names, "training_data": training_data, **facts})
        for field, name in names.items():
            if not is_visible(str(name)):
                raise InputError(f"{field}: give a name that can be seen")

        judge, repeat = self.judge(track), self._admit(submission)
        stored = self.store.result(repeat) if repeat else None
        if repeat and stored and self._is_current(repeat, stored, upload, judge):
            return self._receipt(repeat, submission, stored, repeated=True)
        # Scoring happens outside the lock, so that a slow file holds up nobody else.
        result, sentences = judge.score(upload, submission.system)
        with FileLock(self.folder / ".submit.lock"):
            repeat = self._admit(submission)
            id = repeat or self.store.add(submission, upload)
            self.store.save_result(id, result, sentences)
            return self._receipt(id, submission, result, repeated=bool(repeat))

    def _admit(self, new: Submission) -> str | None:
        """Enforce the rules and quota, unless `new` repeats a stored submission: then return its id."""
        history = self.history(new.track)
        if not (repeat := history.repeat_of(new)):
            history.admit(new)
        return repeat

    def _receipt(self, id: str, submission: Submission, result: Result, repeated: bool) -> Receipt:
        history = self.history(submission.track)
        on_board = history.standing(history.submissions[id].entry) == id
        shown = self._shown(submission, result)
        return Receipt(id, submission, shown, repeated, history.remaining(submission), on_board)

    def _shown(self, submission: Submission, result: Result) -> Result:
        """The result under its system's present name, with no breakdown while that is secret."""
        if not self.config.shows_breakdown(submission.track):
            scores = {name: score._replace(by_type={}) for name, score in result.scores.items()}
            result = result._replace(scores=scores)
        return result._replace(system=submission.system)

    def withdraw(self, *, team: str, system: str | None = None, track: str | None = None) -> Withdrawal:
        """Take a system's latest submission back. It stays stored, and still counts against the quota."""
        track = self.config.choose_track(track)
        with FileLock(self.folder / ".submit.lock"):
            kept = self.history(track).kept()
            own = {id: one for id, one in kept.items() if folded(one.team) == folded(team)}
            chosen = {
                id: one for id, one in own.items() if not system or folded(one.system) == folded(system)
            }
            if len({one.entry for one in chosen.values()}) != 1:
                systems = ", ".join(dict.fromkeys(one.system for one in own.values()))
                choice = f"choose one of {systems} with --system" if own else "it has nothing to withdraw"
                raise InputError(f"for {team} in track {track}, {choice}")
            id, submission = chosen.popitem()
            self.store.update(id, submission.model_copy(update={"withdrawn": times.now()}))
            history = self.history(track)
        return Withdrawal(id, submission, history.submissions.get(history.standing(submission.entry) or ""))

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
            # An old result may stay only where its signature sets it apart.
            return (None if result and judge.is_comparable(result) else result), str(error)
        self.store.save_result(id, result, sentences)
        self._rescored += 1
        return result, None

    def _standings(self, name: str) -> Standings:
        history = self.history(name)
        entries, unscored = [], history.barred()
        for id, submission in history.on_board().items():
            result, problem = self._refresh(id, submission)
            if result:
                entries.append(Entry(id, submission, self._shown(submission, result)))
            if problem:
                unscored.append((submission, problem))
        for submission, problem in unscored:
            logger.warning("%s from %s is not ranked: %s", submission.system, submission.team, problem)
        track, judge = self.config.tracks[name], self.judge(name) if self._needs_gold(name) else None
        data = judge.describe(track) if judge else describe_task(self.config.test_set_of(name))
        return Standings(name, track, tables(entries, judge.signatures if judge else None), unscored, data)

    def _needs_gold(self, track: str) -> bool:
        """A named task's corpus is not needed to show a board that was shared without its files."""
        test_set = self.config.test_set_of(track)
        if not test_set.task or self._data_dir or test_set.data_dir:
            return True
        ids = self.history(track).submissions
        return not ids or any(map(self.store.received, ids))

    def board(self) -> Board:
        """Rank each system's latest submission, first scoring whatever has no current result."""
        self._rescored = 0
        for name in sorted(
            {one.track for one in self.store.submissions().values()} - set(self.config.tracks)
        ):
            logger.warning("the submissions to track %s are not shown: task.yaml has no such track", name)
        tracks = {name: self._standings(name) for name in self.config.tracks}
        overall = [
            overall_standings(name, ranking, [tracks[track] for track in ranking.tracks])
            for name, ranking in self.config.overall.items()
        ]
        return Board(self.config, list(tracks.values()), self._rescored, overall)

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

        check_site_folder(
            Path(out), self.folder, self.config, [Path(self._data_dir)] if self._data_dir else []
        )
        with FileLock(self.folder / ".build.lock"):
            board = self.board()
            self.write_kits()
            publish(Path(out), render_site(board, self.store))
        if not (self.config.submit_to or self.config.is_closed):
            logger.info("The site cannot say where to send files until task.yaml has submit_to.")
        return board
