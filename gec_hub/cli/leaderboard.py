"""Run a shared task from one folder: check and score submissions, and build a static site."""

import argparse
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from gec_hub.cli.actions import actions
from gec_hub.cli.output import print_json, print_table
from gec_hub.core import LANGUAGES, InputError, percent

if TYPE_CHECKING:
    from gec_hub.leaderboard import Receipt, Rejection

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_action = actions(parser)
    for name, add_options, action in [
        ("init", _init_options, _init),
        ("submit", _submit_options, _submit),
        ("build", _build_options, _build),
        ("check", _check_options, _check),
        ("codabench", _codabench_options, _codabench),
    ]:
        command = add_action(name, action, action.__doc__)
        if name != "check":
            command.add_argument("folder", metavar="DIR", help="the task folder")
            command.add_argument("--data-dir", help="where the corpus of a named task is")
        add_options(command)


def _init_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--task", help="a named task, such as conll2014, in place of your own gold")
    add("--gold", help="your own gold: M2, token labels or a CGED truth file")
    add("--source", help="your own sources, one a line")
    add("--ref", action="append", default=[], help="a file of references; repeat for each annotator")
    add("--metric", action="append", default=[], help="repeatable; the first ranks (default: as in `score`)")
    add("--lang", choices=LANGUAGES, help="the language of your own gold (default: guessed)")
    add("--title", help="the site's title (default: the folder's name)")
    add("--track", action="append", default=[], help="a track's name; repeat for each (default: main)")
    add("--deadline", help="2030-03-01 (to the end of that day, UTC) or 2030-03-01T23:59-12:00")
    add("--quota", type=int, metavar="N", help="submissions per team and track")
    add("--daily-quota", type=int, metavar="N", help="submissions per team, track and day")
    add("--public-references", action="store_true", help="show the references and edits on the site")


def _init(args: argparse.Namespace) -> None:
    """start a task folder"""
    from gec_hub.leaderboard import init

    task = init(
        args.folder,
        task=args.task,
        data_dir=args.data_dir,
        gold=args.gold,
        source=args.source,
        refs=args.ref,
        metrics=args.metric,
        language=args.lang,
        public_references=args.public_references,
        title=args.title,
        tracks=args.track,
        deadline=args.deadline,
        quota=args.quota,
        daily_quota=args.daily_quota,
    )
    settings, kits = task.folder / "task.yaml", [task.folder / "kit" / name for name in task.config.tracks]
    if args.json:
        print_json({"settings": str(settings), "kits": list(map(str, kits))})
    else:
        print(f"Settings: {settings}\nFor participants: {', '.join(map(str, kits))}")


def _training_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--training-data", action="append", default=[], metavar="A,B", help="what the system was trained on"
    )


def _submit_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", nargs="?", default="-", help="text, a zip holding it, or a folder of those")
    add("--team", help="needed for a file; in a folder, subfolders name the teams")
    add("--system", help="the system's name (default: the file's); it replaces the team's earlier one")
    add("--track", help="needed if the task has several")
    _training_data_option(parser)
    add("--received", metavar="TIME", help="when it reached you, for the deadline and quota (default: now)")


def _submit(args: argparse.Namespace) -> int:
    """check, score and store a submission, or a folder of them"""
    from gec_hub.leaderboard import SharedTask, submit_folder
    from gec_hub.leaderboard.inbox import split_names

    task, data = SharedTask(args.folder, args.data_dir), split_names(args.training_data)
    options = {"team": args.team, "track": args.track, "training_data": data, "received": args.received}
    if Path(args.file).is_dir():
        if args.system:
            raise InputError("--system names one file's system; in a folder, the files name theirs")
        return _report(submit_folder(task, args.file, **options), args.json)
    if args.team is None:
        raise InputError("say whose submission this is, with --team NAME")
    return _report([task.submit(args.file, system=args.system, **options)], args.json)


def _report(outcomes: Iterable["Receipt | Rejection"], as_json: bool) -> int:
    from gec_hub.leaderboard import Rejection

    status = 0
    for outcome in outcomes:
        if isinstance(outcome, Rejection):
            status = 1
            logger.error("rejected %s: %s", outcome.file, outcome.reason)
            if as_json:
                print_json({"status": "rejected", **outcome._asdict()})
        else:
            _print_receipt(outcome, as_json)
    return status


def _print_receipt(receipt: "Receipt", as_json: bool) -> None:
    from gec_hub.leaderboard.exports import public_result

    submission, status = receipt.submission, "unchanged" if receipt.repeated else "accepted"
    if as_json:
        facts = {"status": status, "id": receipt.id, "track": submission.track, "team": submission.team}
        print_json(facts | public_result(receipt.result) | {"remaining": receipt.remaining})
        return
    for note in receipt.result.notes:
        logger.info("%s: %s", submission.system, note)
    scores = ", ".join(f"{score.label} {percent(score.value)}" for score in receipt.result.scores.values())
    quota = "" if receipt.remaining is None else f" ({receipt.remaining} left)"
    print(f"{status} {submission.system} from {submission.team}: {scores}{quota}")


def _build_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="SITE", help="the site's folder (default: DIR/site)")


def _build(args: argparse.Namespace) -> None:
    """score whatever is out of date, and write the site"""
    from gec_hub.leaderboard import build
    from gec_hub.leaderboard.exports import table_cells, to_json

    out = Path(args.out or Path(args.folder, "site"))
    for standings in build(args.folder, out, data_dir=args.data_dir).tracks:
        if args.json:
            print(to_json(standings), end="")
        elif standings.rows:
            header, *rows = table_cells(standings.tables[0])
            print(standings.title)
            print_table(header, rows)
            print()
    logger.info("The site is at %s", out / "index.html")


def _check_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kit", metavar="KIT", help="the track's kit from the organiser, or a file of sources")
    parser.add_argument("file", metavar="FILE", nargs="?", default="-", help="text, or a zip holding it")
    _training_data_option(parser)


def _check(args: argparse.Namespace) -> None:
    """for participants: run the organiser's check on a submission, without the references"""
    from gec_hub.leaderboard import check
    from gec_hub.leaderboard.inbox import split_names

    notes = check(args.kit, args.file, training_data=split_names(args.training_data))
    if args.json:
        print_json({"status": "valid", "notes": list(notes)})
        return
    for note in notes:
        logger.info("%s", note)
    print(f"{args.file} is a valid submission")


def _codabench_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="BUNDLE.zip", help="the bundle to write; it holds the references")
    add("--track", help="needed if the task has several")
    add(
        "--docker-image", help="an image built from the bundle's Dockerfile, so that no run installs packages"
    )


def _codabench(args: argparse.Namespace) -> None:
    """export a track as a Codabench competition bundle"""
    from gec_hub.leaderboard import SharedTask
    from gec_hub.leaderboard.codabench import export_bundle

    task = SharedTask(args.folder, args.data_dir)
    export_bundle(task, args.out, track=args.track, docker_image=args.docker_image)
    if args.json:
        print_json({"bundle": args.out})
    else:
        print(f"Upload {args.out} to Codabench. It holds the references, so keep it private.")
