"""Users' files, as spreadsheets and scripts save them."""

import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub import InputError
from gec_hub.corpora import Report, read
from gec_hub.formats.tables import parse_table

ROWS = [
    ("She go home.", "She goes home."),
    ("Yesterday, I buyed it; twice.", "Yesterday, I bought it; twice."),
    ('"Hi," he say.', '"Hi," he says.'),
]
PAIRS = [(source, [target]) for source, target in ROWS]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def pairs(path, *arguments, **options):
    examples = read(path, *arguments, **options)
    return [(example.source, [reference.text for reference in example.references]) for example in examples]


HEADED = [("source", "target"), *ROWS]
NAMED = [(*row, name) for row, name in zip(ROWS, ["Ana Quist", "Ben", "田中 太郎"], strict=True)]
FILES = {
    "excel.csv": "\ufeff" + table(HEADED),
    "pasted.csv": table(HEADED).replace("She go", "She\xa0go"),
    "headless.csv": table(ROWS),
    "european.csv": table(HEADED, delimiter=";"),
    "declared.csv": "sep=;\n" + table(HEADED, delimiter=";"),
    "mac.csv": table(HEADED, lineterminator="\r"),
    "excel.txt": table(HEADED, delimiter="\t"),
    "r.tsv": table(HEADED, delimiter="\t", quoting=csv.QUOTE_ALL),
    "sheets.tsv": "".join(f"{source}\t{target}\r\n" for source, target in ROWS),
    "titled.csv": table([["Class 4b, spring"], [], ["", "Pupil's sentence", " Teacher’s correction "]])
    + table([("", *row, "") for row in ROWS] + [("", "", "")]),
    "swapped.CSV": table([("Corrected", "Original (as written)"), *(row[::-1] for row in ROWS)]),
    "repeated.csv": table([*HEADED[:2], HEADED[0], *HEADED[2:]]),
    "marked.csv": table([("Sentence", "Correct?", "Correction"), *((a, "no", b) for a, b in ROWS)]),
    "japanese.csv": table([("誤用文", "訂正文"), *ROWS]),
    "packed.tsv.gz": gzip.compress(table(HEADED, delimiter="\t").encode()),
}


@pytest.mark.parametrize("name", FILES)
def test_a_table_reads_the_same_however_it_was_saved(write, name):
    assert pairs(write(name, FILES[name])) == PAIRS


def test_quotation_marks_are_text_in_an_unquoted_tsv(write):
    assert pairs(write("a.tsv", '"He go."\t"He goes."\nI is.\tI am.\n'))[0] == ('"He go."', ['"He goes."'])
    assert pairs(write("a.tsv", '"He go\t"He goes\nI is."\tI am."\n'))[1] == ('I is."', ['I am."'])


cell = st.text('ab ",;\n\t', min_size=1).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(cell, cell), min_size=1, max_size=4), st.sampled_from(",;\t"), st.booleans())
def test_any_cells_survive_a_spreadsheets_quoting(rows, delimiter, quote_all):
    rows = [("source", "target"), *rows]
    lines = table(rows, delimiter=delimiter, quoting=int(quote_all)).replace("\r\n", "\n").split("\n")
    assert [tuple(row.cells) for row in parse_table(lines.__iter__, delimiter)] == rows


def test_other_columns_become_metadata_and_blanks_are_not_corrections(write):
    rows = [
        ("ID", "Pupil", "CEFR", "L1", "Original", "Correction 1", "Correction 2"),
        ("7", "Ana", "A2", "es", "He go home.", "He goes home.", "He went home."),
        ("8", "Ben", "", "", "It is fine.", "OK", ""),
        ("9", "", "", "", "Not marked yet.", "-", ""),
        ("10", "", "", "", "#NAME?", "x", ""),
        ("11", "", "", "", "I is late.", "I am late.", ""),
    ]
    report = Report()
    first, second, third, _ = read(write("a.csv", table(rows)), report=report)
    assert (first.id, first.language, first.unit) == ("7", "en", "char")
    assert first.metadata == {"Pupil": "Ana", "level": "A2", "first_language": "es"}
    assert [reference.text for reference in first.references] == ["He goes home.", "He went home."]
    assert (second.references[0].text, third.references) == ("It is fine.", ())
    assert sum(report.values()) == 3


def test_columns_may_be_named_or_numbered(write):
    body = [("Ana", *row) for row in ROWS]
    path = write("a.csv", table([("Nom", "Phrase", "Corrigé"), *body]))
    assert pairs(path, source_column="phrase", target_columns="Corrigé") == PAIRS
    assert pairs(write("b.csv", table(body)), source_column=2, target_columns=[3]) == PAIRS
    assert pairs(write("c.csv", table(HEADED)), source_column="1", target_columns=["2"]) == PAIRS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", table([("Phrase", "Corrigé"), *ROWS]), "line 1: .*unknown column names"),
        ("a.csv", table([("Ana", *row) for row in ROWS]), "cannot tell which columns"),
        ("a.tsv", "1\tHe go.\tHe goes.\n", "cannot tell which columns"),
        ("a.csv", "source,original,target\na,b,c\n", "could each be the source"),
        ("a.csv", table([("Sentence", "Correction"), *((a, "went") for a, _ in ROWS)]), "whole sentences"),
        ("a.csv", "source,target\nWell, he go.,Well, he goes.\n", "line 2: has more cells"),
        ("a.csv", 'source,target\n"He go,He goes\nb,c\n', "line 2: .*quotation mark"),
        ("a.csv", "source,target,level\nI is.,I am.,A1\nYes, I goes.,Yes I go.\n", "line 3: .*a comma cuts"),
        ("a.csv", "source,target,note\nI goed home too.,I went home, too.\n", "line 2: .*a comma cuts"),
        ("a.csv", table(ROWS) + "Yes, I goes there.,Yes, I go there.\n", "line 4: .*a comma cuts"),
        ("a.csv", table([(*HEADED[0], "who"), *NAMED, ("Ana", *ROWS[0])]), "line 5: .*the columns change"),
        (
            "a.csv",
            table([("input", "output", "mine"), *((*r, r[1]) for r in ROWS)]),
            "each be the correction",
        ),
        ("a.csv", "source,target\n", "no sentences"),
        ("a.txt", "Well, he go.\n", "no corrections"),
        ("a.xlsx", b"PK", "damaged or has a password"),
        ("a.ods", b"PK", "save it as .xlsx"),
        ("a.jsonl", '{"source": "a", "target": "b"}\n{"source"\n', "line 2: not JSON"),
        ("a.jsonl", '{"a": "b"}\n', r"among \['a'\]"),
        ("a.jsonl", '{"source": 1, "target": "b"}\n', "must be text"),
    ],
)
def test_an_ambiguous_or_broken_file_names_its_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        pairs(write(name, content))


REMARKS = {
    "He have a cat.": [
        "NA",
        "has",
        "has a cat",
        "Good",
        "x",
        "No correction needed",
        "Check the verb, please.",
    ],
    "今日は晴れです。": ["なし", "修正なし", "ー", "正しいです。", "田中太郎"],
    "他跑的很快。": ["正确", "得", "这个句子有问题。"],
    "Ich gehe nach Schule.": ["richtig", "Falsche Präposition!"],
}


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_a_remark_is_never_a_correction(write, suffix):
    rows = [*ROWS * 9, *((source, remark) for source, own in REMARKS.items() for remark in own)]
    records = "".join(json.dumps({"source": a, "target": b}) + "\n" for a, b in rows)
    report = Report()
    found = pairs(
        write(f"a.{suffix}", table([HEADED[0], *rows]) if suffix == "csv" else records), report=report
    )
    assert found == PAIRS * 9 + [(source, []) for source, _ in rows[27:]]
    assert report["cells left out: a remark, or not a version of the whole sentence"] == len(rows) - 27


@pytest.mark.parametrize(
    "pair",
    [
        ("I have eleven years.", "I am eleven years old."),
        ("Very much I like football.", "I like football very much."),
        ("She go home.", "she goes home"),
        ("I is.", "I am."),
        ("わたしは学生だです。", "私は学生です。"),
        ("我学习中文在大学。", "我在大学学习中文。"),
    ],
)
def test_a_free_correction_is_kept(write, pair):
    assert pairs(write("a.csv", table([HEADED[0], pair]))) == [(pair[0], [pair[1]])]


LAYOUTS = {
    "names without a header": NAMED,
    "names headed as references": [("Sentence", "Correction", "Ref"), *NAMED],
    "names headed as sources": [("Sentence", "Correction", "Source"), *NAMED],
    "names as titles": [HEADED[0], ("Ana de Souza",), ROWS[0], ("Week 2",), *ROWS[1:], ("Ben", "OK")],
    "a roster below": [*HEADED, ("Ana Quist", "ana.quist@school.org"), ("Ben Voss", "Voss, Ben")],
    "a system's output": [("input", "output", "reference"), *((a, a + " .", b) for a, b in ROWS)],
    "only an output": [("input", "output"), *ROWS],
    "stacked": [("Original", "Correction", "Pupil"), NAMED[0], ("Pupil", "Corrected", "Incorrect")]
    + [row[::-1] for row in NAMED[1:]],
    "joined": [*HEADED[:2], ("\ufeffsource", "target"), *ROWS[1:]],
    "a header only further down": [*ROWS[:2], HEADED[0], ROWS[2]],
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_only_the_pairs_are_read(write, name):
    assert pairs(write("a.csv", table(LAYOUTS[name]))) == PAIRS


def test_numbered_columns_ignore_a_late_extra_cell(write):
    path = write("a.tsv", "1\tHe go.\tHe goes.\n" * 300 + "2\tI is late.\tI am late.\tI was late.\n")
    assert pairs(path, source_column=2, target_columns=3)[299:] == [
        ("He go.", ["He goes."]),
        ("I is late.", ["I am late."]),
    ]


def test_json_lines(write):
    path = write(
        "a.jsonl", '{"source": "他很高心。", "references": ["他很高兴。", "他很开心。"], "hsk": 3}\n\n'
    )
    (example,) = read(path)
    assert (example.language, len(example.references), example.metadata) == ("zh", 2, {"hsk": 3})
    assert pairs(write("b.json", '{"pre_text": "あ", "post_text": "い"}\n')) == [("あ", ["い"])]


def test_parallel_files_must_be_in_step(write):
    source = write("src", "He go .\nHi .\n")
    example, _ = read(source, references=[write("ref", "He goes .\nHi .\n\n")], tokenized=True)
    assert (example.unit, example.references[0].text) == ("word", "He goes .")
    with pytest.raises(InputError, match="short: ends before line 2"):
        pairs(source, references=write("short", "He goes .\n"))


def test_m2_and_labels_are_known_by_their_content(write):
    assert pairs(write("gold.01", "S 很 高心\nA 1 2|||S|||高兴|||REQUIRED|||-NONE-|||0\n")) == [
        ("很 高心", ["很 高兴"])
    ]
    (example,) = read(write("a.tsv", 'He\tc\ngo\ti\n\\"\tc\n'))
    assert (example.source, example.references[0].edits[0][:3]) == ('He go "', (1, 2, None))
