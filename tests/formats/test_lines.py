import gzip
import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import InputError
from gec_hub.formats.lines import Text, encoding_of, read_lines

JAPANESE = ["弟は英語が勉強しています。", "私は猫を好きです。"]
CHINESE = ["我买了两个书。", "他昨天去了学校上课。"]
ENGLISH = ["He have a café.", "It’s a naïve “idea” – for £5."]


@pytest.mark.parametrize(
    "lines, encoding, said",
    [
        (JAPANESE, "cp932", "Shift JIS"),
        (CHINESE, "gb18030", "GBK"),
        (["我因該早點睡覺。", "他們昨天去了學校。", "這個問題很難回答。"], "cp950", "Big5"),
        (ENGLISH, "cp1252", "Windows-1252"),
        (["Ich möchte für die Prüfung üben."], "cp1252", "Windows-1252"),
        (["Я йду до школи.", "Вона читає цікаву книжку."], "cp1251", "Windows-1251"),
        (ENGLISH + CHINESE, "utf_16", "UTF-16"),
    ],
)
@pytest.mark.parametrize("repeats", [1, 9_001])
def test_what_windows_saves_is_read_and_named(write, caplog, lines, encoding, said, repeats):
    path = write("a.txt", ("\r\n".join(lines * repeats) + "\r\n").encode(encoding))
    assert read_lines(path) == lines * repeats
    assert encoding_of(path) == encoding
    assert caplog.messages == [f"{path}: read as {said}"]


def test_the_encoding_is_settled_where_ascii_ends(write):
    lines = ["plain"] * 100_000 + ENGLISH
    assert read_lines(write("a.txt", "\n".join(lines).encode("cp1252"))) == lines


@given(st.text(st.characters(codec="utf-8")), st.sampled_from(["", "\ufeff", "# coding: cp1252\n"]))
def test_utf8_is_never_misread(text, start):
    text = f"{start}ab{text}"
    stream = Text(io.BytesIO(text.encode()))
    assert ("".join(stream), stream.encoding) == (text, "utf_8")


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a", "It’s fine.\n".encode() * 999 + b"caf\xc3\n", "line 1000: this is not UTF-8"),
        ("a", "\n".join(JAPANESE).encode()[:-1], "line 2: this is not UTF-8"),
        ("a", random.Random(0).randbytes(999), "this is not UTF-8"),
        ("a", "text\n".encode("utf-16-le"), "line 1: .* UTF-16 without a BOM"),
        ("a.gz", gzip.compress(b"text\n" * 99)[:-12], "not a whole gzip file"),
    ],
    ids=["damaged", "cut", "binary", "utf-16 without a BOM", "cut gzip"],
)
def test_unreadable_files_name_the_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_lines(write(name, content))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_lines_are_whole_across_chunks(write, encoding, end):
    lines = [f"{number} 学校" * (number % 7) for number in range(20_000)]
    assert read_lines(write("big", f"\ufeff{end.join(lines)}{end}".encode(encoding))) == lines
