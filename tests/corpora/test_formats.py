"""Each corpus's format, on fixtures written in it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub import Edit, InputError
from gec_hub.core import apply_edits
from gec_hub.corpora import Report, read
from gec_hub.corpora.jwtd import _place
from gec_hub.corpora.lang8 import strip_markup


@pytest.fixture
def load(write, tmp_path):
    """Write the files, and read them as a corpus. Returns the examples and the repairs."""

    def load(files, *name):
        for path, text in files.items():
            write(path, text)
        report = Report()
        examples = list(read(*name, data_dir=tmp_path, report=report))
        return examples, {reason: count for reason, count in report.items() if "from this copy" not in reason}

    return load


def pairs(examples):
    return [(example.source, [reference.text for reference in example.references]) for example in examples]


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("[f-red]d[/f-red]iffuse[f-blue]s[/f-blue]", "diffuses"),
        ("me [sline]who[/sline] one", "me one"),
        ("a [sline][f-red]b [c][/f-red][/sline] d [sline]e[/sline]", "a d"),
        ("学校[赤]に[/赤][sline]を[/sline][青]行く", "学校に行く"),
        ("[f-bold]open [sline]kept", "open kept"),
        ("[sline]kept [sline]gone[/sline] [1]", "kept [1]"),
    ],
)
def test_lang8_markup(marked, plain):
    assert strip_markup(marked, Report()) == plain


RAW = (
    '["1","2","Japanese","Korean",["学校を行く。","はい。",""],[["学校[f-red]に[\\/f-red]行く。",""],[],[]]]\n'
    '["3","4","English,Swedish","Mandarin",["I\x0bgo \\ud83d \\ud83d\\ude00"],[["I\twent"]]]\n'
    '["5","6","English","Thai",["One","Two"],[[]]]\n'
    '["7","8","English"\n'
)


def test_raw_lang8_in_any_learning_language(load):
    files = {"lang-8-20111007-L1-v2.dat": RAW}
    examples, report = load(files, "lang8", "raw")
    assert pairs(examples) == [
        ("学校を行く。", ["学校に行く。"]),
        ("はい。", []),
        ("I\x0bgo \ufffd 😀", ["I\twent"]),
    ]
    assert [(e.language, e.metadata["first_language"]) for e in examples[1:]] == [
        ("ja", "Korean"),
        ("en", "Mandarin"),
    ]
    assert report == {
        "corrections dropped: empty": 1,
        "sentences dropped: empty": 1,
        "records dropped: corrections do not match sentences": 1,
        "records dropped: damaged": 1,
    }
    assert len(load(files, "lang8", "raw-ja")[0]) == 2
    assert [example.id for example in load(files, "lang8", "raw-swedish")[0]] == ["3-4:0"]
    assert [example.language for example in load(files, "lang8", "raw-sv")[0]] == ["sv"]


def test_lang8_releases(load):
    entries = "0\t9\thttp://a\t0\tHi .\n2\t9\thttp://a\t1\tI go .\tI went .\n\nbroken\n"
    examples, report = load({"lang-8-en-1.0/entries.train": entries}, "lang8", None, "train")
    assert pairs(examples) == [("Hi .", ["Hi ."]), ("I go .", ["I went ."])]
    assert report == {"records repaired: wrong count of corrections": 1, "records dropped: no sentence": 1}
    clang8 = {"clang8_source_target_en.spacy_tokenized.tsv": '" I go\t" I went\nalone\n'}
    assert pairs(load(clang8, "lang8", "clang8")[0]) == [('" I go', ['" I went'])]


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("lang8.train.auto.bea19.m2", ("lang8", "bea")),
        ("release3.3/data/conll14st-preprocessed.m2", ("nucle",)),
        ("fce/m2/fce.test.gold.bea19.m2", ("fce", "m2", "test")),
        ("data/fm-train.m2", ("falko_merlin", "m2", "train")),
        ("m2/N.dev.gold.bea19.m2", ("wi_locness", "N")),
    ],
)
def test_unclear_edits_never_delete_text(load, file, name):
    lines = ["0 1|||Um|||", "1 2|||UNK|||", "2 3|||Rloc-|||", "3 9|||Nn|||x"]
    m2 = "S a b c d\n" + "".join(f"A {line}|||REQUIRED|||-NONE-|||0\n" for line in lines)
    (example,), report = load({file: m2 + "A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||3\n"}, *name)
    first, second = example.references
    assert (first.text, [edit.replacement for edit in first.edits]) == ("a b d", [None, None, ""])
    assert second == ("a b c d", (), 3)
    assert report == {"edits dropped: impossible span": 1}


def test_a_concatenated_dev_file_keeps_its_levels_and_halves_evenly(load):
    files = {"ABCN.dev.gold.bea19.m2": "S a\n\n" * 4384}
    halves = [load(files, "wi_locness", "ABCN-halves", split)[0] for split in ("validation", "test")]
    assert [dict(Report(example.metadata["level"] for example in half)) for half in halves] == [
        {"A": 518, "B": 645, "C": 534, "N": 494},
        {"A": 519, "B": 645, "C": 535, "N": 494},
    ]
    assert len({example.id for half in halves for example in half}) == 4384


def test_hidden_test_sets_have_no_references(load):
    assert pairs(load({"test/ABCN.test.bea19.orig": "Hi .\n"}, "wi_locness", "ABCN", "test")[0]) == [
        ("Hi .", [])
    ]
    assert pairs(load({"MuCGEC_test.txt": "1\t你好。\n"}, "mucgec", None, "test")[0]) == [("你好。", [])]


def test_mucgec_markers(load):
    examples, _ = load(
        {"MuCGEC_dev.txt": "1\t你好。\t没有错误\t您好。\n2\t啊。\t无法标注\n"}, "mucgec", None, "dev"
    )
    assert pairs(examples) == [("你好。", ["你好。", "您好。"]), ("啊。", [])]


@pytest.mark.parametrize("name", ["teacher_data.tsv", "teacher_pairs.tsv"])
def test_the_teacher_corpus_loses_its_marks_and_keeps_its_own_brackets(load, name):
    lines = [
        "<汚れる服>をあらいました。\t(汚れた服)をあらいました。",
        "犬(ポチ)<を>います。\t犬(ポチ)(が)います。\t",
        "<本が>読む。\tきのう(本を)読んだ)。",
        "訂正のない行",
    ]
    examples, report = load({name: "\r\n".join(lines)}, "teacher_corpus", "all")
    assert pairs(examples) == [
        ("汚れる服をあらいました。", ["汚れた服をあらいました。"]),
        ("犬(ポチ)をいます。", ["犬(ポチ)がいます。"]),
        ("本が読む。", ["きのう本を読んだ。"]),
    ]
    assert list(report.values()) == [1]


def test_ua_gec_trains_on_each_documents_first_annotator(load):
    source, target = (f"data/gec-only/train/{side}-sentences-tokenized" for side in ("source", "target"))
    files = {f"{source}/0000.src.txt": "Я йти .\n", f"{source}/0001.src.txt": "Так .\nНі .\n"}
    files |= {f"{target}/0000.a{n}.txt": text for n, text in ((2, "Я ходжу .\n"), (1, "Я йду .\n"))}
    examples, report = load({**files, f"{target}/0001.a1.txt": "Так , ні .\n"}, "ua_gec", "gec-only", "train")
    assert (pairs(examples), examples[0].language) == ([("Я йти .", ["Я йду ."])], "uk")
    assert report == {"documents dropped: their sentences do not pair up": 1}
    joined = {f"gec-fluency/train.{side}.tok": "# 0000\nТак .\n" for side in ("src", "tgt")}
    assert pairs(load(joined, "ua_gec", "gec-fluency", "train")[0]) == [("Так .", ["Так ."])]


def test_doc_fixes_has_pairs_and_published_sentences(load):
    record = {"source": "Its `a`.", "reference": "It's `a`.", "repo": "a/b", "commit": "c0"}
    files = {"en/doc_fixes/dev.jsonl": json.dumps(record), "ja/doc_fixes/dev.clean.txt": "はい。\n\n"}
    (pair,), _ = load(files, "doc_fixes", "en", "dev")
    assert (pairs([pair]), pair.metadata["repo"]) == ([("Its `a`.", ["It's `a`."])], "a/b")
    (published,), _ = load(files, "doc_fixes", "ja-published", "dev")
    assert (published.language, published.references[0][:2]) == ("ja", ("はい。", ()))


def test_nlpcc_training_rows_ignore_a_wrong_count(load):
    rows = "1\t0\t你好。\n2\t1\t很高心。\t很高兴。\t很开心。\n3\t1\t没有。\t\n4\t1\n"
    examples, report = load({"NLPCC2018_GEC_TrainingData/data.train": rows}, "nlpcc2018", None, "train")
    assert pairs(examples) == [("你好。", ["你好。"]), ("很高心。", ["很高兴。", "很开心。"]), ("没有。", [])]
    assert report == {"records repaired: wrong count of corrections": 2, "records dropped: no source": 1}


def test_jwtd_diffs_get_offsets(load):
    def row(old, new, *diffs, **more):
        return json.dumps({"pre_text": old, "post_text": new, "diffs": diffs, **more}) + "\n"

    diffs = [
        {"pre_str": "以外", "post_str": "意外", "category": "kanji-conversion_a"},
        {"pre_str": "", "post_str": "る", "category": "deletion"},
    ]
    rows = row("以外に以外であ。", "以外に意外である。", *diffs) + row("あ", "い", diffs[0]) + '{"page"\n[]\n'
    (placed, unfit), report = load({"jwtd_v2.0/train.jsonl": rows}, "jwtd", "v2", "train")
    assert placed.references[0].edits == (
        Edit(3, 5, "意外", "kanji-conversion_a"),
        Edit(7, 7, "る", "deletion"),
    )
    assert placed.metadata["category"] == "deletion+kanji-conversion_a"
    assert unfit.references[0][:2] == ("い", None)
    assert sum(report.values()) == 3
    first = row("ののの", "のの", {"pre": "の", "post": ""}, category="insertion")
    (example,), _ = load({"jwtd/test.jsonl": first}, "jwtd", "v1", "test")
    assert example.references[0].edits == (Edit(2, 3, "", "insertion"),)


piece = st.text("ab", max_size=3)


@given(st.lists(st.tuples(piece, piece, piece), min_size=1, max_size=4), piece)
def test_true_jwtd_diffs_always_fit(parts, end):
    source, target = ("".join(part[0] + part[side] for part in parts) + end for side in (1, 2))
    edits = _place(source, target, [(old, new, None) for _, old, new in parts], set())
    assert apply_edits(source, edits) == target


def test_nucle_essays_count_the_title_as_a_paragraph(load):
    sgml = (
        '<DOC nid="7">\n<TEXT>\n<TITLE>\nCats\n</TITLE>\n<P>\nIt rain. They runs.\n</P>\n</TEXT>\n'
        '<ANNOTATION>\n<MISTAKE start_par="1" start_off="14" end_par="1" end_off="18">\n<TYPE>SVA</TYPE>\n'
        "<CORRECTION>run</CORRECTION>\n</MISTAKE>\n</ANNOTATION>\n</DOC>\n"
    )
    examples, _ = load({"nucle3.2.sgml": sgml}, "nucle", "sentences")
    assert pairs(examples) == [("Cats", ["Cats"]), ("It rain.", ["It rain."]), ("They runs.", ["They run."])]
    with pytest.raises(InputError, match=r"line 1: this <DOC> is never closed"):
        load({"nucle3.2.sgml": sgml[:-20]}, "nucle", "essays")


def test_tocfl_offsets(load):
    def mistake(start, end, kind, correction):
        place = f'paragraph="2" start_off="{start}" end_off="{end}"'
        return f"<MISTAKE {place}>\n<TYPE>{kind}</TYPE>\n<CORRECTION>{correction}</CORRECTION>\n</MISTAKE>\n"

    mistakes = mistake(4, 4, "Madv", "很") + mistake(6, 6, "Rasp", "null ") + mistake(7, 8, "Sv", "去")
    text = "<TEXT>\n<P>\n你好\n</P>\n<P>\n\ufffd\ufffd。他高興了。\n</P>\n</TEXT>\n"
    essay = f'<ESSAY id="1">\n<L1>韓語</L1>\n<CEFL>A2</CEFL>\n{text}{mistakes}</ESSAY>\n'
    files = {f"TOCFL-Grammar-{level}.sgml": essay * (level == "A2") for level in ("A2", "B1", "B2", "C1")}
    examples, report = load(files, "tocfl", "all-sentences")
    assert pairs(examples)[-1] == ("他高興了。", ["他很高興。"])
    assert examples[-1].metadata == {"level": "A2", "first_language": "韓語", "document": "A2-1", "offset": 5}
    assert report == {"characters repaired: bytes lost": 1, "edits dropped: impossible span": 1}
