"""However a release is damaged, reading it gives sound examples or a clear error.

GEC_HUB_FUZZ sets how many damaged copies of each file are tried.
"""

import os
import random
import re

import pytest

from gec_hub import InputError
from gec_hub.core import apply_edits, apply_to_tokens
from gec_hub.corpora import read
from gec_hub.formats.sgml import Element

M2 = """S He go to a school .
A 1 2|||R:VERB|||goes||went|||REQUIRED|||-NONE-|||0
A 3 4|||U:DET||||||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S Fine !
A 0 0|||UNK|||Fine|||REQUIRED|||-NONE-|||0
"""
CONLL = """<DOC nid="1">\n<TEXT>\n<TITLE>\nA titel\n</TITLE>\n<P>\nHe go. We goes.\n</P>\n</TEXT>
<ANNOTATION teacher_id="8">
<MISTAKE start_par="1" start_off="3" end_par="1" end_off="5">\n<TYPE>SVA</TYPE>
<CORRECTION>goes</CORRECTION>\n</MISTAKE>\n</ANNOTATION>\n</DOC>
"""
TOCFL = """<ESSAY id="1">\n<CEFL>A2</CEFL><L1>日語</L1>\n<P>我很高心。你好。</P>
<MISTAKE paragraph="1" start_off="4" end_off="4">\n<TYPE>S</TYPE><CORRECTION>興</CORRECTION></MISTAKE>
</ESSAY>
"""
CGED = """<DOC>\n<TEXT id="1">\n我很高心。\n</TEXT>\n<CORRECTION>\n我很高兴。\n</CORRECTION>
<ERROR start_off="4" end_off="4" type="S"></ERROR>\n</DOC>
"""
LANG8 = (
    '["1","2","Japanese","Korean",["学校を行く。","はい。"],[["学校[sline]を[\\/sline][f-red]に[\\/f-red]行く。"],[]]]\n'
    '["3","4","English","Thai",["I go \\ud83d"],[["I went"]]]\n'
)
ENTRIES = "1\t7\thttp://a\t0\tHe go .\tHe goes .\n0\t7\thttp://a\t1\tFine .\n"
LEVELS = [f"TOCFL-Grammar-{level}.sgml" for level in ("A2", "B1", "B2", "C1")]
RELEASES = {
    "m2": (M2, ["conll14st-preprocessed.m2"], "nucle", "official"),
    "conll": (CONLL, ["nucle3.2.sgml"], "nucle", "sentences"),
    "tocfl": (TOCFL, LEVELS, "tocfl", "all-sentences"),
    "cged": (CGED, ["train_CGED2018.xml"], "cged", "2018"),
    "lang8": (LANG8, ["lang-8-20111007-L1-v2.dat"], "lang8", "raw"),
    "entries": (ENTRIES, ["entries.train"], "lang8", "en-1.0"),
}
ODD = [
    "",
    "\n",
    "\r",
    "\0",
    " ",
    "-1",
    "0",
    "9" * 12,
    "9" * 5000,
    "²",
    "٣",
    "null",
    "true",
    "1e999",
    "{}",
    "[]",
]
ODD += ["[" * 5000, '"', "\\", "\ufeff", "\u2028", "\udcff"]


def damaged(text, rng):
    pieces = re.findall(r'"[^"\n]*"|</?\w+|\|\|\||\w+|\W', text)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(pieces) + 1)
        stretch = slice(start, start + rng.choice([0, 1, 1, 1, 3, 12]))
        odd = rng.choice(ODD)
        pieces[stretch] = rng.choice(
            [[odd], [f'"{odd}"'], rng.sample(pieces, len(pieces) > 0), pieces[stretch] * 3]
        )
    return "".join(pieces).encode(errors="surrogateescape")


def check(example):
    assert isinstance(example.source, str) and isinstance(example.language, str)
    assert all(isinstance(value, str | int | None) for value in example.metadata.values())
    for text, edits, _ in example.references:
        assert text is None or isinstance(text, str)
        if example.unit == "word":
            apply_to_tokens(example.source.split(), edits or ())
        else:
            apply_edits(example.source, edits or ())


@pytest.mark.parametrize("name", RELEASES)
def test_damage_gives_examples_or_an_input_error(name, write, tmp_path):
    text, files, *corpus = RELEASES[name]
    rng, outcomes = random.Random(name), set()
    for _ in range(int(os.environ.get("GEC_HUB_FUZZ", 150))):
        content = damaged(text, rng)
        for file in files:
            write(file, content)
        try:
            for example in read(*corpus, "train", tmp_path):
                check(example)
                outcomes.add("read")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_unclosed_tags_hide_no_later_element():
    element = Element({}, '<P n="1">' * 50_000 + f'<TITLE {"a" * 50_000} b="2">x</TITLE>')
    assert element.all("TITLE|P") == [Element({"b": "2"}, "x")]


@pytest.mark.parametrize(
    ("old", "new"), [('"Thai"', "[]"), ('[["I went"]]', '["I went"]'), ('["I go \\ud83d"]', '"I"')]
)
def test_a_lang8_field_of_another_shape_drops_its_record(old, new, write, tmp_path):
    write("lang-8-20111007-L1-v2.dat", LANG8.replace(old, new))
    assert {example.language for example in read("lang8", "raw", "train", tmp_path)} == {"ja"}


def test_too_many_annotators_are_refused(write):
    edits = "".join(f"A 0 1|||R|||b|||REQUIRED|||-NONE-|||{number}\n" for number in range(501))
    with pytest.raises(InputError, match="501 annotators"):
        list(read(write("a.m2", f"S a\n{edits}")))
