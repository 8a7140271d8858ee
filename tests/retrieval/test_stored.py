"""Indexes that an earlier release built must keep opening."""

import tarfile
from pathlib import Path

import pytest

from gec_hub.core import Example, Reference
from gec_hub.retrieval import Index, Searcher, build


@pytest.mark.parametrize(
    ("language", "pairs", "query", "change", "example"),
    [
        ("en", 3, "go", ("go", "goes"), ("She go home.", "She goes home.")),
        ("ja", 2, "が", ("が", "を"), ("本が読みます。", "本を読みます。")),
    ],
)
def test_an_index_from_0_2_0_is_searched(tmp_path, language, pairs, query, change, example):
    with tarfile.open(Path(__file__).with_name("indexes-0.2.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    index = Index(tmp_path / language)
    assert (index.language, len(index)) == (language, pairs)
    group = Searcher(index).search(query).places[0].groups[0]
    assert (group.original, group.correction) == change
    assert example in [(pair.source.text, pair.correction.text) for pair in group.pairs]


def test_any_language_is_indexed(tmp_path):
    example = Example("", "Er gehen heim .", (Reference("Er geht heim ."),), "de", "word")
    build([example], tmp_path / "de")
    (group,) = Searcher(Index(tmp_path / "de")).search("gehen").places[0].groups
    assert (group.correction, group.pairs[0].correction.text) == ("geht", "Er geht heim.")
