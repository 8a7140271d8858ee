"""What a task's submissions amount to: which are on the board, and whether one more may join them.

A system's latest submission is the last one received; of those received in one second, the last one stored.
The board shows the latest that is not withdrawn and that the task's present rules allow.
"""

from collections.abc import Mapping

from gec_hub.core import InputError
from gec_hub.leaderboard.config import Config
from gec_hub.leaderboard.names import folded
from gec_hub.leaderboard.rules import training_data_fault
from gec_hub.leaderboard.store import Submission
from gec_hub.leaderboard.times import show_time, to_second


class History:
    """One track's submissions by id, oldest first."""

    def __init__(self, config: Config, track: str, submissions: Mapping[str, Submission]):
        self._config, self._track = config, track
        self.submissions = {id: one for id, one in submissions.items() if one.track == track}

    def breach(self, submission: Submission) -> str | None:
        """The rule that the submission breaks, as the task now stands."""
        deadline, received = self._config.deadline, submission.received
        if deadline and to_second(received) > deadline:
            return f"the deadline was {show_time(deadline)}; this came at {show_time(received)}"
        return training_data_fault(self._config.tracks[self._track].training_data, submission.training_data)

    def on_board(self) -> dict[str, Submission]:
        allowed = {id: one for id, one in self.kept().items() if not self.breach(one)}
        return _latest(allowed)

    def barred(self) -> list[tuple[Submission, str]]:
        """The systems whose latest submission was accepted under other rules, each with the reason."""
        return [(one, reason) for one in _latest(self.kept()).values() if (reason := self.breach(one))]

    def standing(self, entry: tuple[str, str, str]) -> str | None:
        """The id of the submission that the board shows for a system."""
        kept = reversed(self.kept().items())
        return next((id for id, one in kept if one.entry == entry and not self.breach(one)), None)

    def kept(self) -> dict[str, Submission]:
        """Those that are not withdrawn."""
        return {id: one for id, one in self.submissions.items() if not one.withdrawn}

    def repeat_of(self, new: Submission) -> str | None:
        """The id of the submission that `new` only repeats.

        A file sent by hand repeats what is on the board. One that lies in an inbox also repeats any that was
        sent before, unless its place in the inbox has held another since: then the team has put it back.
        """
        standing = self.standing(new.entry)
        if standing and self.submissions[standing].repeats(new):
            return standing
        for id, old in reversed(self.submissions.items()) if new.origin else ():
            if old.repeats(new) or (old.origin, old.sha256) == (new.origin, new.sha256):
                return id
            if old.origin == new.origin and not old.withdrawn:
                break
        return None

    def admit(self, new: Submission) -> None:
        """Refuse `new` unless it is within the rules and the quota, and would be on the board."""
        if reason := self.breach(new):
            raise InputError(reason)
        standing = self.submissions.get(self.standing(new.entry) or "")
        if standing and to_second(standing.received) > to_second(new.received):
            raise InputError(
                f"this came at {show_time(new.received)}, and the board has a later file of {new.system}, "
                f"from {show_time(standing.received)}; withdraw that one if this should count"
            )
        for period, (limit, used) in self._quota_use(new).items():
            if used >= limit:
                raise InputError(f"{new.team} has used its quota of {limit} {period} in track {new.track}")

    def _quota_use(self, new: Submission) -> dict[str, tuple[int, int]]:
        team, quota = folded(new.team), self._config.quota
        days = [old.received.date() for old in self.submissions.values() if folded(old.team) == team]
        periods = {
            "in total": (quota.total, len(days)),
            "a day (UTC)": (quota.per_day, days.count(new.received.date())),
        }
        return {period: (limit, used) for period, (limit, used) in periods.items() if limit}

    def remaining(self, new: Submission) -> int | None:
        """How many more submissions the team of `new` may make on its day, if there is a quota."""
        return min((max(limit - used, 0) for limit, used in self._quota_use(new).values()), default=None)


def _latest(submissions: Mapping[str, Submission]) -> dict[str, Submission]:
    ids = set({one.entry: id for id, one in submissions.items()}.values())
    return {id: one for id, one in submissions.items() if id in ids}
