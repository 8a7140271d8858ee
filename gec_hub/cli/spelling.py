"""Build an English spell checker from your own text, and ask it about words."""

import argparse

from gec_hub.cli.actions import actions
from gec_hub.cli.output import print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = actions(parser)
    build = action("build", _build, "count the words of correct text")
    build.add_argument("files", nargs="*", metavar="FILE", help="text files, or folders of Markdown")
    build.add_argument("--out", required=True, metavar="FOLDER", help="for `correct --spelling` or `--model`")
    build.add_argument("--min-count", type=int, default=3, help="leave out rarer words (default: 3)")
    build.add_argument("--alone", action="store_true", help="do not add the built-in word lists")
    build.add_argument("--overwrite", action="store_true", help="replace a spell checker in FOLDER")
    suggest = action("suggest", _suggest, "print the best spellings of words")
    suggest.add_argument("words", nargs="+", metavar="WORD")
    suggest.add_argument("--model", metavar="FOLDER", help="default: the built-in word lists")


def _build(args: argparse.Namespace) -> None:
    from gec_hub import spelling
    from gec_hub.documents.files import find
    from gec_hub.formats.lines import iter_lines

    lines = (line for path in find(args.files or ["-"]) for line in iter_lines(path))
    config = spelling.build(lines, args.out, args.min_count, args.alone, args.overwrite)
    if args.json:
        print_json({"folder": args.out, **config})
    else:
        print(f"{args.out}: {config['words']:,} words and {config['pairs']:,} word pairs")


def _suggest(args: argparse.Namespace) -> None:
    from gec_hub import spelling

    checker = spelling.load(args.model) if args.model else spelling.english()
    for word in args.words:
        known, suggestions = checker.knows(word), checker.suggest(word, 5)
        if args.json:
            print_json({"word": word, "known": known, "suggestions": suggestions})
        else:
            print(f"{word}: {'known' if known else ', '.join(suggestions) or 'no suggestion'}")
