"""Searchers for several languages behind one search box, and the bundled sample."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from gec_hub import corpora
from gec_hub.core import GecError, InputError
from gec_hub.documents import Proofreader
from gec_hub.formats.lines import StrPath
from gec_hub.retrieval.building import build
from gec_hub.retrieval.index import Index
from gec_hub.retrieval.search import Searcher
from gec_hub.text import get_language, identify_language

SAMPLE = Path(__file__).parent / "sample"
SAMPLE_LANGUAGES = ("en", "ja", "zh")
SAMPLE_DESCRIPTION = "the bundled sample, written and labelled by a language model"


def sample_indexes(folder: StrPath, languages: Iterable[str]) -> Iterator[Index]:
    """Build the sample's indexes under `folder`, which takes a few seconds."""
    for language in languages:
        if language not in SAMPLE_LANGUAGES:
            name = get_language(language).name
            raise InputError(f"the sample has no {name}; build an index, and name it with --index")
        examples = corpora.read(SAMPLE / f"{language}.tsv", language=language)
        build(examples, Path(folder, language), description=SAMPLE_DESCRIPTION)
        yield Index(Path(folder, language))


class Library:
    def __init__(self, searchers: Iterable[Searcher]):
        self.searchers: dict[str, Searcher] = {}
        for searcher in searchers:
            if self.searchers.setdefault(searcher.index.language, searcher) is not searcher:
                raise GecError(f"two indexes are in {searcher.index.language}; index their pairs together")

    def choose(self, query: str, language: str | None = None) -> Searcher:
        """The searcher for the named language, or else for the query's, or one that it could be in."""
        if language:
            if language not in self.searchers:
                raise InputError(f"no index is in {language!r}; choose from {', '.join(self.searchers)}")
            return self.searchers[language]
        guess = identify_language(query)
        possible = [code for code, searcher in self.searchers.items() if searcher.language.recognises(query)]
        order = [guess.code, *possible, *self.searchers]
        return next(self.searchers[code] for code in order if code in self.searchers)


@contextmanager
def open_library(
    folders: Sequence[StrPath],
    sample: Iterable[str],
    models: Iterable[Proofreader],
    default: Callable[[str], Proofreader | None] | None,
) -> Iterator[Library]:
    """The indexes in `folders` or, with none, the sample's in the languages `sample`.

    Each gets the one of `models` that is in its language. Without one it gets its `default`, if any.
    """
    with TemporaryDirectory(prefix="gec-hub-", ignore_cleanup_errors=True) as scratch:
        indexes = [Index(folder) for folder in folders] or list(sample_indexes(scratch, sample))
        languages, chosen = {index.language for index in indexes}, {model.language: model for model in models}
        if spare := chosen.keys() - languages:
            raise GecError(f"the model is for {spare.pop()}, and no index is; choose another, or pass --lang")
        yield Library(
            Searcher(index, chosen.get(index.language) or (default(index.language) if default else None))
            for index in indexes
        )
