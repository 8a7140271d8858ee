"""The `gec-hub` command.

Each verb is a module with `add_arguments(parser)` and either `run(args)` or actions, and only the chosen one
is imported. A verb parses, calls and prints; the logic lives in the packages below. One whose rarer flags are
slow to build also has `add_common_arguments(parser)`, which is tried first.

A failure exits with status 1. A verb whose status 1 reports findings names another, as `FAILURE_STATUS`.
"""

import argparse
import gc
import logging
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType

from gec_hub.cli.writing import guarded
from gec_hub.core import GecError
from gec_hub.core.extras import naming_extras
from gec_hub.core.version import __version__

VERBS = {
    "Score": {
        "score": "score system outputs against a gold file, references or a named task",
        "evaluate": "run correctors or detectors on benchmarks, and score them",
        "table": "turn a folder of runs into a results table",
        "annotate": "write the edits between sources and corrections as M2",
        "combine": "combine several systems' outputs by voting on edits, or by minimum Bayes risk",
        "check": "find what is wrong with a gold file",
        "meta": "measure how well a metric agrees with people",
        "leaderboard": "run a shared task from one folder",
        "register": 'make evaluate.load("gec_m2") work from any folder',
        "demo": "try it all on a bundled sample task",
    },
    "Correct": {
        "correct": "correct a document",
        "detect": "mark the errors in a document",
        "serve": "put the correctors in your editor, as a LanguageTool server",
        "examples": "search how others made, and fixed, a mistake",
    },
    "Build": {
        "data": "list, show, export and compare corpora",
        "train": "train a model from a recipe",
        "export": "let a tagger or encoder detector run without torch",
        "seq2seq": "compare the reading conditions, and export a corrector as a stock model",
        "smt": "correct without a learner corpus: comparable text, phrase-based systems",
        "push": "upload a model, dataset or metric to the Hub",
        "noise": "add synthetic errors to clean text",
        "spelling": "build a spell checker from a corpus",
        "lm": "estimate and query n-gram language models",
        "ngram": "build and compare Chinese n-gram detectors",
        "surprisal": "score tokens and sentences with a language model",
        "filter": "filter a parallel corpus",
        "fluency": "study how surprisal relates to length, adequacy and human ratings",
    },
    "Stand in for the official tools": {
        "m2scorer": "the NUS M² scorer's flags and output",
        "errant_parallel": "ERRANT's annotator's flags and output",
        "errant_compare": "ERRANT's comparer's flags and output",
        "parallel_to_m2": "ChERRANT's annotator's flags and output",
        "compare_m2_for_evaluation": "ChERRANT's comparer's flags and output",
        "gleu": "JFLEG's GLEU+ script's flags and output",
    },
}
_SUMMARIES = {verb: summary for group in VERBS.values() for verb, summary in group.items()}
_BRIEF = {
    *VERBS["Correct"],
    *VERBS["Stand in for the official tools"],
    "score",
    "annotate",
    "check",
    "combine",
    "noise",
}
"""The verbs whose start-up is much of their time."""


def _root_parser() -> argparse.ArgumentParser:
    sections = [
        "\n".join([f"{title}:", *(f"  {verb:<15}  {summary}" for verb, summary in group.items())])
        for title, group in VERBS.items()
    ]
    parser = argparse.ArgumentParser(
        prog="gec-hub",
        usage="gec-hub COMMAND [options]",
        description="\n\n".join(
            ["Grammatical error correction in English, Japanese, Chinese and other languages.", *sections]
        ),
        epilog="Run `gec-hub COMMAND --help` for a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"gec-hub {__version__}")
    parser.add_argument("verb", nargs="?", choices=_SUMMARIES, metavar="COMMAND", help=argparse.SUPPRESS)
    return parser


@contextmanager
def _own_process() -> Iterator[None]:
    """Start no idle threads, and keep the collector from searching the libraries' objects again and again."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(2_000_000)
    yield
    gc.freeze()


def _parse(verb: str, module: ModuleType, arguments: Sequence[str]) -> argparse.Namespace:
    if hasattr(module, "add_common_arguments"):
        # Any other flag, an abbreviation, the help and every error are left to the whole parser.
        common = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
        module.add_common_arguments(common)
        with suppress(argparse.ArgumentError):
            args, unknown = common.parse_known_args(arguments)
            if not unknown:
                return args
    parser = argparse.ArgumentParser(prog=f"gec-hub {verb}", description=module.__doc__)
    module.add_arguments(parser)
    return parser.parse_args(arguments)


def _call(verb: str, module: ModuleType, arguments: Sequence[str]) -> int:
    args = _parse(verb, module, arguments)
    with guarded(args):
        status = args.function(args) if "function" in args else module.run(args)
    sys.stdout.flush()
    return status or 0


def _run(verb: str, arguments: Sequence[str]) -> int:
    failure = 1
    try:
        with naming_extras():
            module = import_module(f"gec_hub.cli.{verb}")
            failure = getattr(module, "FAILURE_STATUS", failure)
            return _call(verb, module, arguments)
    except BrokenPipeError:
        return 141
    except (GecError, OSError) as error:
        print(f"gec-hub {verb}: {error}", file=sys.stderr)
    except Exception:
        if failure == 1:
            raise
        traceback.print_exc()
    return failure


def _prepare_streams() -> None:
    """One that was closed before the command started reads as empty, or discards what is written."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8")


def _settle_stdout() -> None:
    """Python would try again at exit to write what could not be written, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    _prepare_streams()
    if not arguments or arguments[0] not in _SUMMARIES:
        parser = _root_parser()
        parser.parse_args(arguments[:1])
        parser.print_help()
        return 0
    logger, handler = logging.getLogger("gec_hub"), logging.StreamHandler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        with _own_process() if argv is None and arguments[0] in _BRIEF else nullcontext():
            return _run(arguments[0], arguments[1:])
    except KeyboardInterrupt:
        return 130
    finally:
        logger.removeHandler(handler)
        _settle_stdout()
