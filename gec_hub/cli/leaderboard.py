"""Run a shared task from one folder: check and score submissions, and build a static site."""

import argparse
import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gec_hub.cli.actions import actions
from gec_hub.cli.output import print_json, print_table
from gec_hub.cli.writing import OutputFile
from gec_hub.core import InputError, percent

if TYPE_CHECKING:
    from gec_hub.leaderboard import Receipt, Rejection

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_action = actions(parser)
    for name, add_options, action in [
        ("init", _init_options, _init),
        ("submit", _submit_options, _submit),
        ("withdraw", _withdraw_options, _withdraw),
        ("build", _build_options, _build),
        ("check", _check_options, _check),
        ("codabench", _codabench_options, _codabench),
    ]:
        command = add_action(name, action, action.__doc__)
        if name != "check":
            command.add_argument("folder", metavar="DIR", help="the task folder")
        if name not in ("check", "withdraw"):
            command.add_argument("--data-dir", help="where the corpus of a named task is")
        add_options(command)


def _init_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    repeatable = partial(add, action="append", default=[])
    repeatable("--task", help="a named task, such as conll2014, in place of your own gold; repeatable")
    repeatable("--gold", help="your own gold: M2, token labels or a CGED truth file; repeatable")
    repeatable("--source", help="your own sources, one a line; repeat in step with --gold")
    repeatable("--ref", help="a file of references; repeat for each annotator")
    repeatable("--metric", help="repeatable; the first ranks (default: as in `score`)")
    repeatable("--lang", metavar="CODE", help="the language of your own gold, or of each (default: guessed)")
    repeatable("--track", help="a track's name; repeat for each (default: main)")
    add("--title", help="the site's title (default: the folder's name)")
    add("--description", metavar="TEXT", help="what the task is, in Markdown")
    add("--submit-to", metavar="TEXT", help="where teams send their files: an address, a link or Markdown")
    add("--deadline", help="2030-03-01 (to the end of that day, UTC) or 2030-03-01T23:59-12:00")
    add("--quota", type=int, metavar="N", help="per team and track (default: 10 if references are hidden)")
    add("--daily-quota", type=int, metavar="N", help="submissions per team, track and day")
    add("--public-sources", action="store_true", help="offer the sources and the kit on the site")
    add("--public-references", action="store_true", help="also show the references and edits on the site")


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
        public_sources=args.public_sources,
        public_references=args.public_references,
        title=args.title,
        description=args.description,
        submit_to=args.submit_to,
        tracks=args.track,
        deadline=args.deadline,
        quota=args.quota,
        daily_quota=args.daily_quota,
    )
    settings, kits = task.folder / "task.yaml", [task.folder / "kit" / name for name in task.config.tracks]
    if task.config.quota.total and not args.quota:
        total = task.config.quota.total
        logger.info(
            "The references are hidden, so a team may submit %d files to a track; see --quota.", total
        )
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
    add("--received", metavar="TIME", help="when it reached you, written as for --deadline (default: now)")


def _submit(args: argparse.Namespace) -> int:
    """check, score and store a submission, or a folder of them"""
    from gec_hub.leaderboard import SharedTask, submit_folder
    from gec_hub.leaderboard.names import split_names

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
        state = {"remaining": receipt.remaining, "on_board": receipt.on_board}
        print_json(facts | public_result(receipt.result) | state)
        return
    if not receipt.on_board:
        print(f"{status} {submission.system} from {submission.team}: sent before, and no longer on the board")
        return
    for note in receipt.result.notes:
        logger.info("%s: %s", submission.system, note)
    scores = ", ".join(f"{score.label} {percent(score.value)}" for score in receipt.result.scores.values())
    quota = "" if receipt.remaining is None else f" ({receipt.remaining} left)"
    print(f"{status} {submission.system} from {submission.team}: {scores}{quota}")


def _withdraw_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--team", required=True, help="whose submission it is")
    parser.add_argument("--system", help="needed if the team has several")
    parser.add_argument("--track", help="needed if the task has several")


def _withdraw(args: argparse.Namespace) -> None:
    """take a system's latest submission off the board"""
    from gec_hub.leaderboard import withdraw
    from gec_hub.leaderboard.times import show_time

    id, submission, successor = withdraw(args.folder, team=args.team, system=args.system, track=args.track)
    if args.json:
        print_json({"status": "withdrawn", "id": id, "on_board": bool(successor)})
    else:
        rest = f"; its file of {show_time(successor.received)} is on the board" if successor else ""
        print(f"withdrew {submission.system} from {submission.team}{rest}")


def _build_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="SITE", help="the site's folder (default: DIR/site)")


def _build(args: argparse.Namespace) -> None:
    """score whatever is out of date, and write the site"""
    from gec_hub.leaderboard import build
    from gec_hub.leaderboard.columns import table_cells
    from gec_hub.leaderboard.exports import to_json

    out = Path(args.out or Path(args.folder, "site"))
    for standings in build(args.folder, out, data_dir=args.data_dir).rankings:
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
    from gec_hub.leaderboard.names import split_names

    notes = check(args.kit, args.file, training_data=split_names(args.training_data))
    if args.json:
        print_json({"status": "valid", "notes": list(notes)})
        return
    for note in notes:
        logger.info("%s", note)
    print(f"{args.file} is a valid submission")


def _codabench_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, type=OutputFile, metavar="BUNDLE.zip", help="it holds the references")
    add("--approve-by-hand", action="store_true", help="let nobody take part until you approve them")
    add("--track", help="needed if the task has several")
    add(
        "--docker-image", help="an image built from the bundle's Dockerfile, so that no run installs packages"
    )


def _codabench(args: argparse.Namespace) -> None:
    """export a track as a Codabench competition bundle"""
    from gec_hub.leaderboard import SharedTask
    from gec_hub.leaderboard.codabench import export_bundle

    task = SharedTask(args.folder, args.data_dir)
    export_bundle(
        task, args.out, track=args.track, docker_image=args.docker_image, approve_by_hand=args.approve_by_hand
    )
    if args.json:
        print_json({"bundle": args.out})
    else:
        print(f"Upload {args.out} to Codabench. It holds the references, so keep it private.")
