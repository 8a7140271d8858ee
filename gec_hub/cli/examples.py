"""Search how others made, and fixed, a mistake. With no index, the bundled sample is searched."""

import argparse
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from gec_hub.cli import servers
from gec_hub.cli.actions import actions
from gec_hub.cli.output import print_json
from gec_hub.cli.own_files import DATA, add_file_options, file_options
from gec_hub.cli.proofreading import add_colour_option, wants_colour
from gec_hub.core import GecError, InputError
from gec_hub.formats.lines import read_lines
from gec_hub.text import identify_language, language_code

if TYPE_CHECKING:
    from gec_hub.documents import Proofreader
    from gec_hub.retrieval.library import Library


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
    servers.add_address_options(serve, port=8000)
    for action in (search, serve):
        add = action.add_argument
        add("--index", action="append", default=[], metavar="FOLDER", help="one for each language")
        detector = action.add_mutually_exclusive_group().add_argument
        detector("--model", action="append", default=[], help="a detector or corrector (default: shipped)")
        detector("--no-model", action="store_true", help="find errors from the examples alone")
        action.add_argument("--lang", type=language_code, metavar="CODE", help="default: told from the text")


def _index(args: argparse.Namespace) -> None:
    from gec_hub.retrieval.building import build, read_together

    examples = read_together(args.corpora, args.data_dir, args.split, **file_options(args))
    description = ", ".join(Path(name).name for name in args.corpora)
    manifest = build(examples, args.out, args.encoder, description, args.overwrite)
    if args.json:
        print_json({"folder": args.out, **manifest})
    else:
        print(f"{args.out}: {manifest['pairs']:,} pairs with {manifest['edits']:,} edits")


def for_learners(language: str) -> "Proofreader | None":
    """The shipped corrector, if there is one, at its setting for learners' essays if it has one."""
    from gec_hub import systems

    if language not in systems.default_languages():
        return None
    try:
        return systems.default(language, setting="learner")
    except InputError:
        return systems.default(language)


def _library(args: argparse.Namespace, sample: Iterable[str]) -> AbstractContextManager["Library"]:
    from gec_hub import systems
    from gec_hub.retrieval.library import open_library

    default = None if args.no_model else for_learners
    return open_library(args.index, sample, map(systems.load, args.model), default)


def _search(args: argparse.Namespace) -> None:
    from gec_hub.retrieval import terminal

    queries = read_lines("-") if args.query in ([], ["-"]) else [" ".join(args.query)]
    queries = [query.encode(errors="replace").decode() for query in queries if query.strip()]
    if not queries:
        raise GecError("there is nothing to search for; give a sentence, a phrase or a word")
    with _library(args, sorted({args.lang or identify_language(query).code for query in queries})) as library:
        for query in queries:
            answer = library.choose(query, args.lang).search(query, args.word, args.examples, args.algorithm)
            if args.json:
                print_json(asdict(answer))
            else:
                print("\n".join(terminal.lines(answer, wants_colour(args))))


def _serve(args: argparse.Namespace) -> None:
    from gec_hub.retrieval.library import SAMPLE_LANGUAGES
    from gec_hub.retrieval.server import ExampleSearch

    sample = [args.lang] if args.lang else SAMPLE_LANGUAGES
    with _library(args, sample) as library:
        for searcher in library.searchers.values():
            searcher.search("Warm up.")
        servers.serve(ExampleSearch(library), args)
