"""Searchers for several languages behind one search box, and the bundled sample."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from gec_hub import corpora
from gec_hub.core import GecError, InputError, Language
from gec_hub.formats.lines import StrPath
from gec_hub.retrieval.building import build
from gec_hub.retrieval.index import Index
from gec_hub.retrieval.search import Searcher
from gec_hub.text import guess_language

SAMPLE = Path(__file__).parent / "sample"
SAMPLE_DESCRIPTION = "the bundled sample, written and labelled by a language model"


def sample_indexes(folder: StrPath, languages: Iterable[Language]) -> Iterator[Index]:
    """Build the sample's indexes under `folder`, which takes a few seconds."""
    for language in languages:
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
        """The searcher for the named language, or else for the query's script."""
        if language:
            if language not in self.searchers:
                raise InputError(f"no index is in {language!r}; choose from {', '.join(self.searchers)}")
            return self.searchers[language]
        guess = guess_language(query)
        order = [guess, *(() if guess == "en" else ("ja", "zh")), *self.searchers]
        return next(self.searchers[code] for code in order if code in self.searchers)
