import threading

import pytest

from gec_hub.core import Edit, Example, Reference
from gec_hub.retrieval import Index, Searcher, build
from gec_hub.retrieval.library import SAMPLE_LANGUAGES, Library, sample_indexes
from gec_hub.retrieval.server import ExampleSearch
from gec_hub.serving import Server


class Flags:
    """A detector that flags some words."""

    unit = "word"

    def __init__(self, language, *words):
        self.language, self.words = language, words

    def detect(self, sentences):
        return [
            [Edit(i, i + 1, None, confidence=0.9) for i, word in enumerate(words) if word in self.words]
            for words in sentences
        ]


class Fixes:
    """A corrector that replaces some words."""

    unit = "word"

    def __init__(self, language, type=None, confidence=0.99, **words):
        self.language, self.words, self.rest = language, words, (type, (), confidence)

    def correct(self, sentences):
        return [
            [
                Edit(i, i + 1, self.words[word], *self.rest)
                for i, word in enumerate(words)
                if word in self.words
            ]
            for words in sentences
        ]


@pytest.fixture(scope="session")
def fixes():
    return Fixes


@pytest.fixture(scope="session")
def flags():
    return Flags


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return {
        index.language: index for index in sample_indexes(tmp_path_factory.mktemp("sample"), SAMPLE_LANGUAGES)
    }


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    def indexed(*pairs, **options):
        folder = tmp_path_factory.mktemp("index")
        examples = (Example("", wrong, (Reference(right),), "en", "char") for wrong, right in pairs)
        build(examples, folder, **options)
        return Index(folder)

    return indexed


@pytest.fixture(scope="session")
def server(sample, indexed):
    """The Japanese sample, and an English index whose text looks like markup."""
    pairs = [(f"She go to class {number}.", f"She goes to class {number}.") for number in range(5)]
    pairs.append(("He go <img src=x onerror=alert(1)> far.", "He went <img src=x onerror=alert(1)> far."))
    english = Searcher(indexed(*pairs, description="<i>mine</i>"), Fixes("en", go="goes"))
    with Server(ExampleSearch(Library([english, Searcher(sample["ja"], Flags("ja", "が"))]))) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()
