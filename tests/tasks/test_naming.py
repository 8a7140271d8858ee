"""Every command names data in the same way."""

import pytest

from gec_hub import InputError
from gec_hub.tasks.naming import read_named


@pytest.fixture
def sources(write, tmp_path):
    for part in ("dev", "test"):
        for end in ("src", "spellchecked.src", "ref0", "ref1", "ref2", "ref3"):
            write(f"{part}/{part}.{end}", f"{part} {end}\n")
    return lambda name, **options: [example.source for example in read_named(name, tmp_path, **options)]


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("jfleg-dev", {}, "dev src"),
        ("jfleg:dev", {}, "dev src"),
        ("jfleg::validation", {}, "dev src"),
        ("jfleg:spellchecked:test", {"split": "dev", "usual": "dev"}, "test spellchecked.src"),
        ("jfleg:spellchecked", {"split": "dev", "usual": "test"}, "dev spellchecked.src"),
        ("jfleg", {"usual": "test"}, "test src"),
    ],
)
def test_spellings(sources, name, options, expected):
    assert sources(name, **options) == [expected]


def test_a_split_is_never_guessed_among_several(sources):
    with pytest.raises(InputError, match="name one"):
        sources("jfleg")
    with pytest.raises(InputError, match="no split 'train'"):
        sources("jfleg", usual="train")


def test_sentences_alone_are_read_only_where_they_serve(sources, write):
    path = str(write("a.txt", "He go.\n"))
    assert sources(path, plain=True) == ["He go."]
    with pytest.raises(InputError, match="no corrections"):
        sources(path)
