"""Search how others made, and fixed, a mistake. With no index, the bundled sample is searched."""

import argparse
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from gec_hub.cli.actions import actions
from gec_hub.cli.output import print_json
from gec_hub.cli.own_files import DATA, add_file_options, file_options
from gec_hub.cli.proofreading import add_colour_option, wants_colour
from gec_hub.core import LANGUAGES, Example, GecError, Language
from gec_hub.formats.lines import read_lines

if TYPE_CHECKING:
    from gec_hub.retrieval.library import Library

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_action = actions(parser)
    index = add_action("index", _index, "build an index from corpora or your own pairs")
    add = index.add_argument
    add("corpora", nargs="+", metavar="DATA", help=f"{DATA}: a workbook, CSV, TSV, JSON Lines or M2")
    add("--out", required=True, metavar="FOLDER")
    add("--split", help="of the named corpora (default: train)")
    add("--data-dir", help="where the named corpora are")
    add("--encoder", help="rerank by this Hub encoder's vectors instead of word2vec's")
    add("--overwrite", action="store_true", help="replace an index in FOLDER once the new one is whole")
    add_file_options(index)

    search = add_action("search", _search, "search in the terminal")
    add = search.add_argument
    add("query", nargs="*", help="a sentence, a phrase or a word (default: each line of standard input)")
    add("--word", type=int, metavar="N", help="pick the query's Nth word, from 0")
    add("--examples", type=int, default=1, metavar="N", help="pairs for each correction (default: 1)")
    add("--algorithm", choices=["grouped", "paper"], default="grouped", help="paper: as in Arai (2020)")
    add_colour_option(search)
    serve = add_action("serve", _serve, "serve the search page and its JSON API")
    serve.add_argument("--host", default="127.0.0.1", help="default: this machine only")
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free one")
    for action in (search, serve):
        add = action.add_argument
        add("--index", action="append", default=[], metavar="FOLDER", help="one for each language")
        detector = action.add_mutually_exclusive_group().add_argument
        detector("--model", action="append", default=[], help="a detector or corrector (default: shipped)")
        detector("--no-model", action="store_true", help="find errors from the examples alone")
        action.add_argument("--lang", choices=LANGUAGES, help="default: guessed from the text")


def _read(name: str, args: argparse.Namespace) -> Iterator[Example]:
    from gec_hub.corpora import CORPORA
    from gec_hub.tasks.naming import read_named

    # Named corpora and files may be indexed together, and these options describe the files.
    options = {"references": args.references} if name.partition(":")[0] in CORPORA else file_options(args)
    return read_named(name, args.data_dir, split=args.split, usual="train", **options)


def _index(args: argparse.Namespace) -> None:
    from gec_hub.retrieval import build

    if args.references and len(args.corpora) > 1:
        raise GecError("--ref goes with one file of sentences; name only that file")
    examples = chain(*(_read(name, args) for name in args.corpora))
    description = ", ".join(Path(name).name for name in args.corpora)
    manifest = build(examples, args.out, args.encoder, description, args.overwrite)
    if args.json:
        print_json({"folder": args.out, **manifest})
    else:
        print(f"{args.out}: {manifest['pairs']:,} pairs with {manifest['edits']:,} edits")


@contextmanager
def _library(args: argparse.Namespace, sample: Sequence[Language]) -> Iterator["Library"]:
    from gec_hub import systems
    from gec_hub.retrieval import Index, Searcher
    from gec_hub.retrieval.library import Library, sample_indexes

    with TemporaryDirectory(prefix="gec-hub-", ignore_cleanup_errors=True) as folder:
        indexes = [Index(path) for path in args.index] or list(sample_indexes(folder, sample))
        models = {model.language: model for model in map(systems.load, args.model)}
        if spare := models.keys() - {index.language for index in indexes}:
            raise GecError(f"the model is for {spare.pop()}, and no index is; choose another, or pass --lang")
        if not args.no_model and "en" not in models and any(index.language == "en" for index in indexes):
            models["en"] = systems.default("en")
        yield Library(Searcher(index, models.get(index.language)) for index in indexes)


def _search(args: argparse.Namespace) -> None:
    from gec_hub.retrieval import terminal
    from gec_hub.text import guess_language

    queries = read_lines("-") if args.query in ([], ["-"]) else [" ".join(args.query)]
    queries = [query.encode(errors="replace").decode() for query in queries if query.strip()]
    if not queries:
        raise GecError("there is nothing to search for; give a sentence, a phrase or a word")
    with _library(args, sorted({args.lang or guess_language(query) for query in queries})) as library:
        for query in queries:
            answer = library.choose(query, args.lang).search(query, args.word, args.examples, args.algorithm)
            if args.json:
                print_json(asdict(answer))
            else:
                print("\n".join(terminal.lines(answer, wants_colour(args))))


def _serve(args: argparse.Namespace) -> None:
    from gec_hub.retrieval.server import Server

    sample = [args.lang] if args.lang else LANGUAGES
    with _library(args, sample) as library, Server(library, args.host, args.port) as server:
        for searcher in library.searchers.values():
            searcher.search("Warm up.")
        if args.json:
            print_json({"url": server.url})
        print(end="" if args.json else f"{server.url}\n", flush=True)
        logger.info("Serving; press Ctrl-C to stop.")
        server.serve_forever()
