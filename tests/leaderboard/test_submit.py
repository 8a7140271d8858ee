import gzip
import json
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from gec_hub.core import InputError, LimitError
from gec_hub.leaderboard import SharedTask, build, check, init, submit
from gec_hub.leaderboard.judge import Judge
from gec_hub.leaderboard.names import folded


def stored(task):
    return list(SharedTask(task).store.submissions().values())


def test_three_commands_give_a_site(cli, tmp_path, gold, output):
    task, site = tmp_path / "task", tmp_path / "site"
    assert cli("leaderboard", "init", task, "--gold", gold, "--metric", "m2").status == 0
    gold.unlink()
    run = cli("leaderboard", "submit", task, output("half"), "--team", "A", "--json")
    score = json.loads(run.out)["scores"]["m2"]
    assert (score["tp"], score["fp"], score["fn"], score["value"]) == (2, 0, 2, pytest.approx(5 / 6))
    assert "83.33" in cli("leaderboard", "build", task, "--out", site).out
    assert "83.33" in (site / "index.html").read_text()


def test_standard_input_is_a_submission(cli, new_task, output):
    run = cli(
        "leaderboard", "submit", new_task(), "--team", "A", "--system", "s", stdin=output("half").read_text()
    )
    assert run.out.startswith("accepted s from A") and "83.33" in run.out


def test_a_rejection_reads_as_the_local_check_and_costs_no_quota(cli, new_task, output):
    task = new_task(quota=1)
    rejected = cli("leaderboard", "submit", task, output("short"), "--team", "A")
    assert rejected.status == 1 and "2" in rejected.err and "3" in rejected.err
    for kit in (task / "kit/main", task / "kit/main/source.txt"):
        assert cli("leaderboard", "check", kit, output("short")) == rejected
        assert cli("leaderboard", "check", kit, output("half")).status == 0
    assert stored(task) == []
    assert submit(task, output("half"), team="A").remaining == 0


def test_files_as_people_save_them_get_the_same_score(new_task, output, write, zipped):
    task, text = new_task(), output("half").read_text()
    litter = {"__MACOSX/out/._a.txt": b"\0\5", "out/": "", "out/.DS_Store": b"\0"}
    files = [
        zipped("mac.zip", {"out/a.txt": text, **litter}),
        zipped("no-suffix", {"../../a.txt": text}, zipfile.ZIP_STORED),
        write("packed.txt.gz", gzip.compress(text.encode())),
        write("powershell.txt", text.encode("utf-16")),
        write("windows.txt", "\ufeff" + text.replace("\n", " \r\n") + "\r\n\r\n"),
    ]
    for file in files:
        receipt = submit(task, file, team="A")
        assert receipt.result.main.value == pytest.approx(5 / 6)
        assert SharedTask(task).store.received(receipt.id).read_bytes() == file.read_bytes()


FORMS = {
    "run.jsonl": lambda rows: "\n".join(
        json.dumps({"source": old, "output": new}) for old, new in rows[::-1]
    ),
    "run.json": lambda rows: json.dumps([new for _, new in rows], indent=2),
    "run.csv": lambda rows: "source,output\n" + "".join(f'"{old}","{new}"\n' for old, new in rows),
    "run.tsv": lambda rows: "".join(f"{number}\t{new}\n" for number, (_, new) in enumerate(rows, 1)),
    "run.txt": lambda rows: "".join(f'Here is the corrected sentence: "{new}"\n' for _, new in rows),
    "run.out": lambda rows: " ".join(new for _, new in rows),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_output_is_checked_and_scored_as_plain_lines(new_task, output, write, zipped, name):
    task, columns = new_task(), (output(one).read_text().splitlines() for one in ("copy", "half"))
    text = FORMS[name](list(zip(*columns, strict=True)))
    for file in (write(name, text), zipped(f"{name}.zip", {name: text})):
        receipt = submit(task, file, team="A")
        assert (receipt.submission.system, receipt.result.main.value) == ("run", pytest.approx(5 / 6))
        assert check(task / "kit/main", file) == list(receipt.result.notes)


def test_unsegmented_output_gets_the_golds_word_boundaries_as_in_score(write, tmp_path):
    gold = write("gold.m2", "S 我们 明天 在 见\nA 2 3|||S|||再 次 相|||REQUIRED|||-NONE-|||0\n")
    task = init(tmp_path / "task", gold=gold)
    assert task.submit(write("run.txt", "我们明天再次相见\n"), team="A").result.main.value == 1


def test_bad_files_say_why_here_and_in_the_local_check(new_task, output, write, zipped, edit):
    task, text = new_task(), output("half").read_text()
    edit(task / "task.yaml", "_mb: 20", "_mb: 0.1 #")
    SharedTask(task).write_kits()
    faults = {
        "holds 2 files": zipped("two.zip", {"a.txt": text, "b.txt": text}),
        "holds 0 files": zipped("none.zip", {}),
        "damaged": write("cut.zip", zipped("whole.zip", {"a.txt": text}).read_bytes()[:60]),
        "ordinary compression": zipped("bz.zip", {"a.txt": text}, zipfile.ZIP_BZIP2),
        "unpacked file is over": zipped("big.zip", {"a.txt": "a" * 200_000}),
        "unpacked file is over the limit of 0.1 MB": write("big.gz", gzip.compress(b"a" * 200_000)),
        "the file is over": write("big.txt", "a" * 200_000),
        "an M2 file": task / "gold/test/gold.m2",
        "no text in this file": write("blank.txt", "\n\n\n"),
        "not an output for these sources": write("none.txt", "None\n" * 3),
        "line 2: .* over this line's limit": write("loop.txt", text.replace("tea", "tea and " * 1000)),
    }
    for message, file in faults.items():
        with pytest.raises(InputError, match=message) as remote:
            submit(task, file, team="A")
        with pytest.raises(InputError) as local:
            check(task / "kit/main", file)
        assert str(local.value) == str(remote.value)
    assert stored(task) == []


def test_a_shifted_file_is_rejected_without_the_offer_of_a_flag(write, tmp_path):
    lines = [f"Sentence {word} has {word}s and {word}ing ." for word in map("w{0}x{0}".format, range(60))]
    source, shifted = write("source.txt", "\n".join(lines)), [*lines[:9], *lines[10:], "End ."]
    task = init(tmp_path / "task", source=source, refs=[source], metrics=["gleu"]).folder
    file = write("shifted.txt", "\n".join(shifted))
    for attempt in (lambda: check(source, file), lambda: submit(task, file, team="A")):
        with pytest.raises(InputError, match=r"line 10: the lines are shifted.*Restore the order$"):
            attempt()


def test_many_long_lines_are_over_the_work_limit(write):
    source = "word " * 49 + "end"
    with pytest.raises(LimitError, match="5 times the work"):
        check(write("source.txt", f"{source}\n" * 100), write("long.txt", f"{source * 10}\n" * 100))


def test_the_lattice_limit_rejects_one_file_and_not_the_next(new_task, output, write, edit):
    task = new_task()
    edit(task / "task.yaml", "m2_lattice: 250000000", "m2_lattice: 5000")
    looping = write("loop.txt", output("half").read_text().replace("tea", "tea" + " and late" * 200))
    with pytest.raises(LimitError, match=r"loop\.txt"):
        submit(task, looping, team="A")
    assert submit(task, output("half"), team="B").result.main.value == pytest.approx(5 / 6)


def test_quotas_count_a_team_however_it_is_spelled(new_task, output):
    task = new_task(quota=2, daily_quota=1, tracks=["open", "closed"])

    def send(name, team, day, track="open"):
        return submit(task, output(name), team=team, track=track, received=f"2026-01-0{day}T12:00Z")

    send("half", "Team A", 1)
    with pytest.raises(InputError, match="1 a day"):
        send("wild", "team  Ａ\u200b", 1)
    send("wild", "TEAM A", 2)
    with pytest.raises(InputError, match="2 in total"):
        send("copy", "Team A", 3)
    send("copy", "Team A", 3, track="closed")
    send("copy", "Team B", 3)


def test_sending_the_same_file_again_is_free_even_after_the_deadline(new_task, output):
    task = new_task(quota=1, deadline="2020-03-01")
    first = submit(task, output("half"), team="A", received="2020-03-01T23:59:59.5Z")
    again = submit(task, output("half"), team="A")
    assert (again.repeated, again.id, len(stored(task))) == (True, first.id, 1)
    with pytest.raises(InputError, match="deadline was 2020-03-01 23:59 UTC"):
        submit(task, output("half"), team="B", received="2020-03-01T20:00-05:00")


def test_a_new_file_replaces_the_system_on_the_board_and_both_are_kept(new_task, output, tmp_path):
    task = new_task()
    submit(task, output("half"), team="A", system="s")
    submit(task, output("wild"), team="A", system="s")
    [row] = build(task, tmp_path / "site").tracks[0].rows
    assert (row.result.main.value, len(stored(task))) == (pytest.approx(0.625), 2)


def test_of_files_received_at_one_time_the_last_stored_counts(new_task, output, tmp_path):
    task = new_task()
    for name in ("half", "wild", "copy", "half", "wild"):
        receipt = submit(task, output(name), team="A", system="s", received="2026-01-01T00:00Z")
        assert [row.id for row in SharedTask(task).board().tracks[0].rows] == [receipt.id]


def test_a_scorer_that_fails_rejects_the_file_and_quotes_nothing(new_task, output, monkeypatch):
    monkeypatch.setattr("gec_hub.metrics.Scorer.score_checked", lambda *_, **__: {}["splendiferous"])
    with pytest.raises(InputError, match=r"^half.txt: the scorer failed on this file \(KeyError\); please"):
        submit(new_task(), output("half"), team="A")


def test_a_restricted_track_checks_the_declared_data(new_task, output, edit):
    task = new_task()
    edit(task / "task.yaml", "test_set: test", "test_set: test\n    training_data: [FCE, NUCLE]")
    for declared, message in [((), "no training data is declared"), (["FCE", "Lang-8"], "Lang-8 is not")]:
        with pytest.raises(InputError, match=message):
            submit(task, output("half"), team="A", training_data=declared)
    assert submit(task, output("half"), team="A", training_data=["fce"]).submission.training_data == ("fce",)


@pytest.mark.parametrize("quota", [1, 2, 4])
def test_concurrent_submissions_land_up_to_the_quota(new_task, output, monkeypatch, quota):
    task, file = new_task(quota=quota), output("half")
    everyone_has_scored, one_at_a_time, score = (
        threading.Barrier(4, timeout=120),
        threading.Lock(),
        Judge.score,
    )

    def score_together(*arguments):
        with one_at_a_time:
            scored = score(*arguments)
        everyone_has_scored.wait()
        return scored

    monkeypatch.setattr(Judge, "score", score_together)
    with ThreadPoolExecutor(4) as pool:
        attempts = [pool.submit(submit, task, file, team="A", system=str(number)) for number in range(4)]
    errors = [str(attempt.exception()) for attempt in attempts if attempt.exception()]
    assert len(stored(task)) == quota == 4 - len(errors)
    assert all("quota" in error for error in errors)


def test_a_folder_is_scored_past_its_bad_files_and_only_once(cli, new_task, output, write, tmp_path):
    task, text = new_task(quota=2), output("half").read_text()
    write("inbox/solo.txt", text)
    write("inbox/README.md", "How to submit")
    write("inbox/blue/a.txt", output("short").read_text())
    write("inbox/blue/b.txt", text)
    write("inbox/blue/b.yaml", "system: 1.10\ntraining_data: FCE, NUCLE\n")
    write("inbox/red/c.txt", text)
    write("inbox/red/c.yaml", "team: blue\n")
    (tmp_path / "inbox/red/link.txt").symlink_to(output("wild"))
    for accepted in ("accepted", "unchanged"):
        run = cli("leaderboard", "submit", task, tmp_path / "inbox", "--json")
        statuses = [json.loads(line)["status"] for line in run.out.splitlines()]
        assert (run.status, statuses) == (1, ["rejected", accepted, "rejected", "rejected", accepted])
    declared = [(s.team, s.system, s.training_data) for s in stored(task)]
    assert declared == [("blue", "1.10", ("FCE", "NUCLE")), ("solo", "solo", ())]


@pytest.mark.parametrize("spelling", ["Blue\ufe0f", "Bl\u034fue", "Blue\u3164", "\u0392lue", "Blu\u0435"])
def test_an_invisible_or_lookalike_letter_makes_no_new_team(new_task, output, spelling):
    task = new_task(quota=1)
    submit(task, output("half"), team="Blue")
    with pytest.raises(InputError, match="used its quota"):
        submit(task, output("wild"), team=spelling)


def test_names_in_other_scripts_stay_apart_and_ignore_case():
    assert folded("Команда A") == folded("КОМАНДА a") and folded("Cafe\u200d\u0301") == folded("CAFÉ")
    assert len(set(map(folded, ["model-β", "model-b", "сор", "cop", "東京", "京都"]))) == 6


@pytest.mark.parametrize("start", ["", "\n", " ", "\ufeff\r\n\r\n"])
@pytest.mark.parametrize("gap", [" ", "  ", "\t"])
def test_no_form_of_m2_is_a_submission(new_task, gold, write, start, gap):
    task = new_task(metrics=["errant"])
    file = write("edits.txt", start + gold.read_text().replace("A ", f"A{gap}"))
    for attempt in (lambda: check(task / "kit/main", file), lambda: submit(task, file, team="A")):
        with pytest.raises(InputError, match="an M2 file"):
            attempt()


@pytest.mark.parametrize(
    "team", ["\u200b", "\ufe0f", "\u3164 \u2800", "\u0301", "", " ", "a\0b", "a\u202eb", "x" * 101, "\udcff"]
)
def test_unusable_names_are_refused(new_task, output, team):
    with pytest.raises(InputError, match="team"):
        submit(new_task(), output("half"), team=team)
