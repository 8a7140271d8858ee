import itertools

import pytest

import gec_hub
from gec_hub.models.impara.family import draw_subsets


def test_draws_are_repeatable_and_differ_by_about_one_edit():
    assert [len(list(draw_subsets(size, 10, "a"))) for size in (1, 2, 4, 9)] == [0, 1, 6, 10]
    draws = list(draw_subsets(40, 700, "a"))
    assert draws == list(draw_subsets(40, 700, "a"))
    assert sum(
        a != b for first, second in draws for a, b in zip(first, second, strict=True)
    ) == pytest.approx(700, rel=0.15)


@pytest.mark.parametrize("extra", [[], ["lora={rank: 4}"]], ids=["whole", "adapter"])
def test_the_recipe_trains_an_estimator_that_prefers_more_corrections(tiny, cli, write, tmp_path, extra):
    def sentence(words, marks):
        return " ".join(f"{word} o {mark}" for word, mark in zip(words, marks, strict=True))

    words = list(itertools.product("abc", "def", "ghi"))
    table = write(
        "pairs.tsv",
        "source\ttarget\n" + "".join(f"{sentence(w, 'xxx')}\t{sentence(w, 'yyy')}\n" for w in words[1:]),
    )
    data = f"{{corpus: {table}, file_options: {{tokenized: true}}}}"
    stages = f"stages=[{{steps: 25, validations: 0, data: [{data}]}}]"
    settings = [f"model.encoder={tiny['masked']}", stages, "validation={}", "precision=fp32", *extra]
    settings += ["train.learning_rate=0.01", "train.head_learning_rate=0.03"]
    run = cli("train", "impara-en", "--out", tmp_path / "estimator", *(f"--set={one}" for one in settings))
    assert run.status == 0, run.err
    outputs = [sentence(words[0], marks) for marks in ("xxx", "xyx", "yyy")]
    options = {"model": tmp_path / "estimator", "similarity_model": tiny["masked"], "threshold": 0}
    score = gec_hub.score(outputs, metric="impara", sources=outputs[:1] * 3, sentences=True, **options).main
    none, one, every = (figures["value"] for figures in score.sentences)
    assert none < one < every and every - none > 0.5
