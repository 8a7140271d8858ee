import json
import math

import numpy as np
import pytest

import gec_hub
from gec_hub.core import InputError
from gec_hub.metrics.gleu import draw_references


def test_published_scores(shared, golden):
    rows = golden("golden/gleu/corpus.tsv")
    assert len(rows) == 21
    for row in rows:
        references = [shared / path for path in row["references"].split()]
        score = gec_hub.score(
            shared / row["hypothesis"], sources=shared / row["source"], references=references
        ).main
        assert (f"{score.value:f}", f"{score.details['std']:f}") == (row["mean"], row["std"])


def test_sentence_scores_and_the_official_output(shared, cli):
    test = shared / "data/en/jfleg/test"
    files = ["-s", test / "test.src", "-r", *sorted(test.glob("test.ref?"))]
    run = cli("gleu", *files, "--hyp", test / "test.spellchecked.src", "--sent", "--json")
    ours = [[f"{r['value']:f}", f"{r['std']:f}"] for r in json.loads(run.out)["scores"]["gleu"]["sentences"]]
    assert (
        ours == json.loads((shared / "golden/gleu/sentence.test.spellchecked.json").read_text())["sentences"]
    )
    assert cli("gleu", *files, "--hyp", test / "test.src").out.endswith(
        "[['0.405430', '0.007643', '(0.390,0.420)']]\n"
    )
    assert cli("gleu", *files, "-o", test / "test.src").out == "test.src 0.405430\n"


def test_draws_are_python_2s():
    assert draw_references(range(2), np.full(8, 3)).tolist() == [
        [2, 2, 1, 0, 1, 1, 2, 0],
        [1, 0, 2, 2, 1, 1, 0, 0],
    ]


def test_a_sentence_worked_by_hand():
    # Keeping the source's "x" loses one match and costs one penalty at each order.
    score = gec_hub.score(["a b c d e f x"], sources=["a b c d e f x"], references=["a b c d e f y z"]).main
    assert score.value == pytest.approx(math.exp(1 - 8 / 7) * (5 / 7 * 4 / 6 * 3 / 5 * 2 / 4) ** 0.25)


def test_ragged_references_are_not_padded():
    lines = ["It works well enough .", "I ran to the shop ."]
    references = [[lines[0]], [lines[1], lines[1]]]
    assert gec_hub.score(lines, sources=["It work .", "I runs ."], references=references).main.value == 1


def test_unsegmented_text_is_counted_by_character():
    given = {"sources": ["私は学校を行きます。"], "references": ["私は学校に行きます。"]}
    spaced = {name: [" ".join(texts[0])] for name, texts in given.items()}
    by_character = gec_hub.score(["私は学校に行きました。"], **given).main
    assert by_character.value == gec_hub.score([" ".join("私は学校に行きました。")], **spaced).main.value > 0
    assert "unit:char" in by_character.signature.comparable


def test_sources_are_required():
    with pytest.raises(InputError, match="GLEU\\+ penalises source n-grams"):
        gec_hub.score(["a b"], references=["a b"])
