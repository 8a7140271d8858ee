"""List, show, export and compare corpora, and print the source lines of a task."""

import argparse
import logging
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from gec_hub.cli import mine
from gec_hub.cli.actions import actions
from gec_hub.cli.output import print_json, print_table
from gec_hub.cli.own_files import DATA, add_file_options, file_options
from gec_hub.core import Edit, Example

logger = logging.getLogger(__name__)


def _add_preparation(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("preparation (filters apply to the train split)").add_argument
    add("--max-length", type=int, metavar="N", help="source words, or characters in Japanese and Chinese")
    add("--max-distance", type=int, metavar="N", help="Levenshtein distance, in the same units")
    add("--drop-unchanged", action="store_true", help="drop pairs with no change")
    add("--deduplicate", action="store_true", help="drop repeated pairs")
    add("--labels", action="store_true", help="add detection labels")
    add("--readings", action="store_true", help="add hiragana readings")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = actions(parser)
    action("list", _list, "list the corpora and the tasks")
    show = action("show", _show, "describe a corpus or a task, or print the rows of a split or a file")
    show.add_argument("name", help=f"a corpus; or {DATA}")
    show.add_argument(
        "--rows", type=int, metavar="N", help="how many to print (default: 5; with --json, all)"
    )
    add_file_options(show)
    sources = action("sources", _sources, "print a task's source lines")
    sources.add_argument("task")
    export = action("export", _export, "write a Parquet folder that datasets.load_dataset opens")
    export.add_argument("name", help="a corpus or a file")
    export.add_argument("out", help="a new folder, or an earlier export")
    export.add_argument(
        "--config", action="append", default=[], help="repeatable (default: all that the copy has)"
    )
    _add_preparation(export)
    add_file_options(export)
    overlap = action("overlap", _overlap, "find test sentences in training data")
    overlap.add_argument("--train", nargs="+", action="extend", required=True, metavar="DATA", help=DATA)
    overlap.add_argument("--test", required=True, metavar="DATA", help=DATA)
    mine.add_arguments(action("mine", mine.run, "find real fixes and clean text in a Git history"))
    for reading in (show, sources, export, overlap):
        reading.add_argument("--data-dir", help="the corpus, unpacked or not, or a folder above it")


def _task_record(task: Any) -> dict[str, Any]:
    fields = {"language": task.language, "sentences": task.size, "metrics": list(task.metrics)}
    more = {"hypothesis": task.hypothesis, "data": ":".join(task.corpus), "version": task.version}
    return {"task": task.name, **fields, **more}


def _corpus_record(corpus: Any) -> dict[str, Any]:
    configs = {
        name: {split: entry.rows for split, entry in config.splits.items()}
        for name, config in corpus.configs.items()
    }
    fields = {
        name: getattr(corpus, name)
        for name in ("title", "languages", "gated", "licence", "homepage", "citation")
    }
    return {"corpus": corpus.name, **fields, "configs": configs}


def _list(args: argparse.Namespace) -> None:
    from gec_hub.corpora import CORPORA
    from gec_hub.tasks import TASKS

    if args.json:
        for record in chain(map(_corpus_record, CORPORA.values()), map(_task_record, TASKS.values())):
            print_json(record)
        return
    corpora = [
        (c.name, " ".join(c.languages), "bring it" if c.gated else "downloads", c.title)
        for c in CORPORA.values()
    ]
    print_table(["Corpus", "Language", "Access", "Title"], corpora)
    print()
    tasks = [(t.name, t.language, f"{t.size:,}", ", ".join(t.metrics), t.hypothesis) for t in TASKS.values()]
    print_table(["Task", "Language", "Sentences", "Metrics", "Output to score"], tasks)


def _row(example: Example) -> dict[str, Any]:
    """In the columns of `load_dataset`."""
    texts, edit_lists, annotators = list(zip(*example.references, strict=True)) or [(), (), ()]
    edits = [own and [dict(zip(Edit._fields[:5], edit, strict=False)) for edit in own] for own in edit_lists]
    fields = {name: getattr(example, name) for name in ("id", "language", "unit", "source")}
    return {
        **fields,
        "references": texts,
        "edits": edits,
        "annotators": annotators,
        "metadata": dict(example.metadata),
    }


def _print_rows(examples: Iterator[Example], args: argparse.Namespace) -> None:
    limit = args.rows if args.json or args.rows is not None else 5
    for example in islice(examples, limit and max(limit, 0)):
        if args.json:
            print_json(_row(example))
        else:
            print(f"{example.id}\t{example.source}")
            for text, edits, _ in example.references:
                print(f"\t{text}" if text is not None else f"\tflagged: {[edit[:2] for edit in edits or ()]}")
    if not args.json:
        logger.info("%s more rows", f"{sum(1 for _ in examples):,}")


def _show(args: argparse.Namespace) -> None:
    from gec_hub.corpora import CORPORA
    from gec_hub.corpora.card import render_card, usage
    from gec_hub.corpora.copies import Copy
    from gec_hub.tasks import TASKS
    from gec_hub.tasks.naming import read_named

    if args.name in CORPORA and args.rows is None:
        corpus = CORPORA[args.name]
        held = Copy(corpus, args.data_dir).contents()
        if args.json:
            print_json({**_corpus_record(corpus), "local": held})
        else:
            local = "; ".join(f"`{config}` ({', '.join(splits)})" for config, splits in held.items())
            print(
                render_card(corpus, usage(corpus) + (f"\n\nYour copy has {local}." if local else "")),
                end="",
            )
    elif args.name in TASKS and args.rows is None:
        record = _task_record(TASKS[args.name])
        if args.json:
            print_json(record)
        else:
            record["metrics"] = ", ".join(record["metrics"])
            print("\n".join(f"{key}: {value}" for key, value in record.items()))
    else:
        _print_rows(
            read_named(args.name, args.data_dir, usual="train", plain=True, **file_options(args)), args
        )


def _sources(args: argparse.Namespace) -> None:
    from gec_hub.tasks import get_task

    lines = get_task(args.task).source_lines(args.data_dir)
    if args.json:
        for number, line in enumerate(lines, 1):
            print_json({"line": number, "source": line})
    else:
        print("\n".join(lines))


def _export(args: argparse.Namespace) -> None:
    from gec_hub.hub.datasets_builder import Preparation
    from gec_hub.hub.datasets_export import export

    preparation = Preparation(*(getattr(args, name) for name in Preparation._fields))
    written = export(args.name, args.out, args.config, args.data_dir, preparation, **file_options(args))
    records = [
        {"config": c, "split": s, **entry} for c, splits in written.items() for s, entry in splits.items()
    ]
    if args.json:
        for record in records:
            print_json(record)
    else:
        rows = [
            (record["config"], record["split"], f"{record['rows']:,}", record["file"]) for record in records
        ]
        print_table(["Config", "Split", "Rows", "File"], rows)


def _overlap(args: argparse.Namespace) -> None:
    from gec_hub.corpora import find_overlap
    from gec_hub.tasks.naming import read_named

    test = list(read_named(args.test, args.data_dir, usual="test", plain=True))
    trains = [(name, read_named(name, args.data_dir, usual="train", plain=True)) for name in args.train]
    for name, train in trains:
        found = find_overlap(train, test)
        matches = [
            {"row": row, "id": tested.id, "source": tested.source, "train_id": trained.id, "side": side}
            for row, tested, trained, side in found
        ]
        if args.json:
            print_json(
                {"train": name, "test": args.test, "rows": len(test), "found": len(found), "matches": matches}
            )
            continue
        print(f"{len(found):,} of the {len(test):,} rows of {args.test} are in {name}")
        if matches:
            rows = [(m["row"], m["train_id"], m["side"], " ".join(str(m["source"]).split())) for m in matches]
            print_table(["Row", "Training id", "As", "Source"], rows)
