"""What a time means, and which submission is on the board."""

import json
import random
import shutil
from datetime import UTC, datetime, timedelta
from functools import cache
from types import SimpleNamespace

import pytest

from gec_hub.core import InputError
from gec_hub.leaderboard import Rejection, SharedTask, build, submit, submit_folder, times, withdraw
from gec_hub.leaderboard.judge import Judge
from gec_hub.leaderboard.store import digest

HALF, WILD = pytest.approx(5 / 6), pytest.approx(0.625)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=datetime(2026, 3, 5, 14, 0, 0, 500, UTC))
    monkeypatch.setattr(times, "now", lambda: clock.now)
    return clock


def scores(task):
    return [row.result.main.value for row in SharedTask(task).board().tracks[0].rows]


def test_todays_date_is_now_and_its_file_is_on_the_board(new_task, output, clock):
    task = new_task(deadline="2026-03-05")
    for name, received, value in [("half", None, HALF), ("wild", "2026-03-05", WILD), ("half", None, HALF)]:
        submit(task, output(name), team="A", system="s", received=received)
        assert scores(task) == [value]


def test_a_past_date_is_the_end_of_that_day_as_it_is_for_the_deadline(new_task, output, clock):
    task = new_task(deadline="2026-03-01")
    submit(task, output("half"), team="A", system="s", received="2026-03-01T23:59:59.9")
    receipt = submit(task, output("wild"), team="A", system="s", received="2026-03-01")
    assert (receipt.submission.received, scores(task)) == (SharedTask(task).config.deadline, [WILD])


@pytest.mark.parametrize(
    ("received", "message"),
    [
        ("20260305", "write a date"),
        ("1772668800.5", "write a date"),
        ("03/05/2026", "write a date"),
        ("", "write a date"),
        ("2026-02-30", "no such time"),
        ("2026-03-05T25:00", "no such time"),
        ("2026-03-06", "in the future"),
        ("2026-03-05T10:00-05:00", "in the future"),
        ("1970-01-01", "too long ago"),
        ("9999-12-31T23:00-12:00", "outside the calendar"),
    ],
)
def test_an_impossible_time_is_refused(clock, received, message):
    with pytest.raises(InputError, match=message):
        times.time_received(received)


def test_a_file_older_than_the_one_on_the_board_is_refused_and_free(new_task, output, clock):
    task = new_task(quota=2)
    submit(task, output("half"), team="A", system="s")
    with pytest.raises(InputError, match="the board has a later file of s"):
        submit(task, output("wild"), team="A", system="s", received="2026-03-04")
    assert submit(task, output("wild"), team="A", system="s").remaining == 0


def test_an_untouched_inbox_changes_nothing(cli, new_task, output, write, edit, tmp_path):
    task, file = new_task(), write("inbox/blue/s.txt", output("wild").read_text())

    def rerun(inbox="inbox"):
        return json.loads(cli("leaderboard", "submit", task, tmp_path / inbox, "--json").out)

    first = rerun()
    submit(task, output("half"), team="Blue", system="S")
    shutil.copytree(tmp_path / "inbox", tmp_path / "moved")
    for reply in (rerun(), rerun("moved")):
        assert (reply["status"], reply["on_board"], reply["remaining"]) == ("unchanged", False, 8)
    assert scores(task) == [HALF]
    edit(task / "submissions" / first["id"] / "submission.json", '"blue"', '"Navy"')
    assert (rerun()["status"], rerun()["on_board"]) == ("unchanged", True)
    for name in ("copy", "wild"):
        shutil.copy(output(name), file)
        assert rerun()["status"] == "accepted"


def test_a_withdrawal_keeps_the_file_and_the_quota(cli, new_task, output):
    task = new_task(quota=3)
    for name, system in [("half", "s"), ("wild", "s"), ("copy", "other")]:
        submit(task, output(name), team="A", system=system)
    assert "choose one of s, other" in cli("leaderboard", "withdraw", task, "--team", "a").err
    assert "nothing to withdraw" in cli("leaderboard", "withdraw", task, "--team", "B").err
    assert "is on the board" in cli("leaderboard", "withdraw", task, "--team", "a", "--system", "S").out
    assert (scores(task), len(list(task.glob("submissions/*/received.txt")))) == ([HALF, 0], 3)
    with pytest.raises(InputError, match="used its quota"):
        submit(task, output("wild"), team="A", system="s")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (("test_set: test", "test_set: test\n    training_data: [FCE]"), "Lang-8 is not allowed"),
        (("deadline: null", "deadline: 2026-03-01"), "the deadline was 2026-03-01"),
    ],
)
def test_narrower_rules_apply_to_what_was_accepted(new_task, output, edit, site, change, reason):
    task, late = new_task(), {"training_data": ["Lang-8"], "received": "2026-03-02"}
    submit(task, output("wild"), team="A", system="s", training_data=["FCE"], received="2026-03-01")
    for team in "AB":
        submit(task, output("half"), team=team, system="s", **late)
    edit(task / "task.yaml", *change)
    [standings] = build(task, site).tracks
    assert [(row.submission.team, row.result.main.value) for row in standings.rows] == [("A", WILD)]
    assert [why.startswith(reason) for _, why in standings.unscored] == [True, True]
    assert reason in (site / "index.html").read_text()
    with pytest.raises(InputError, match=reason):
        submit(task, output("half"), team="B", system="s", **late)


def test_a_result_that_another_release_let_through_is_checked_again(task, gold):
    store = SharedTask(task).store
    half, _ = store.submissions()
    store.received(half).write_bytes(b"\n" + gold.read_bytes())
    new = digest(store.received(half).read_bytes())
    store.save_result(half, store.result(half)._replace(metadata={"sha256": new}), None)
    [standings] = SharedTask(task).board().tracks
    assert len(standings.rows) == 1 and "an M2 file" in standings.unscored[0][1]


class Model:
    """The rules, on a list of submissions in the order of acceptance."""

    QUOTA, DAILY = 9, 3

    def __init__(self, deadline):
        self.deadline, self.sent = deadline, []

    def board(self):
        return {one.system: one for one in self.sent if not one.withdrawn}

    def submit(self, system, output, time):
        standing = self.board().get(system)
        if standing and standing.output == output:
            return "unchanged"
        days = [one.time.date() for one in self.sent if one.system[0] == system[0]]
        is_over = len(days) >= self.QUOTA or days.count(time.date()) >= self.DAILY
        if is_over or output == "short" or time > self.deadline or (standing and standing.time > time):
            return "rejected"
        self.sent.append(SimpleNamespace(system=system, output=output, time=time, withdrawn=False))
        return "accepted"


@pytest.mark.parametrize("seed", range(4))
def test_random_histories_follow_the_model(new_task, output, write, clock, monkeypatch, tmp_path, site, seed):
    generator, inbox = random.Random(seed), {}
    clock.now = datetime(2026, 3, 1, tzinfo=UTC)
    folder = new_task(quota=Model.QUOTA, daily_quota=Model.DAILY, deadline="2026-03-07")
    task, model = SharedTask(folder), Model(datetime(2026, 3, 7, 23, 59, 59, tzinfo=UTC))
    monkeypatch.setattr(Judge, "score", cache(Judge.score))
    names = {output(name).read_bytes(): name for name in ("copy", "half", "wild", "short")}

    def by_hand(system, name):
        day = clock.now - timedelta(days=generator.randint(0, 1))
        end_of_day = min(day.replace(hour=23, minute=59, second=59), clock.now)
        received, time = generator.choice(
            [(None, clock.now), (day.isoformat(), day), (day.date(), end_of_day)]
        )
        team = generator.choice([system[0], system[0].upper(), f"{system[0]}\ufe0f"])
        try:
            receipt = task.submit(output(name), team=team, system=system[1], received=received)
            status = "unchanged" if receipt.repeated else "accepted"
        except InputError:
            status = "rejected"
        assert status == model.submit(system, name, time)

    def into_the_inbox(system, name):
        write(f"inbox/{system[0]}/{system[1]}.txt", output(name).read_text())
        if inbox.get(system, [None])[0] != name:
            inbox[system] = [name, "new"]
        rerun_the_inbox()

    def rerun_the_inbox(*_):
        outcomes = submit_folder(task, tmp_path / "inbox") if inbox else ()
        for (system, (name, state)), outcome in zip(sorted(inbox.items()), outcomes, strict=True):
            if isinstance(outcome, Rejection):
                assert state == "new" and model.submit(system, name, clock.now) == "rejected"
                continue
            if outcome.repeated:
                assert (system, name) in [(one.system, one.output) for one in model.sent]
            else:
                assert state == "new" and model.submit(system, name, clock.now) == "accepted"
                assert outcome.on_board
            inbox[system][1] = "taken"

    def take_back(system, _):
        if system in model.board():
            withdraw(folder, team=system[0], system=system[1])
            model.board()[system].withdrawn = True

    for step in range(1, 61):
        clock.now += timedelta(hours=generator.choice([0, 0, 1, 12]))
        action = generator.choice([by_hand, by_hand, into_the_inbox, rerun_the_inbox, take_back])
        action((generator.choice("ab"), generator.choice("xy")), generator.choice(list(names.values())))
        rows = (task.board() if step % 30 else task.build(site)).tracks[0].rows
        shown = {row.submission.entry[1:]: names[task.store.received(row.id).read_bytes()] for row in rows}
        assert shown == {system: one.output for system, one in model.board().items()}
        assert len(task.store.submissions()) == len(model.sent)
    assert len(model.sent) > 8
