import csv
import json

import numpy as np
import pytest
import torch
from scipy import stats
from tokenizers import Tokenizer, pre_tokenizers
from tokenizers.models import WordLevel
from transformers import BertConfig, BertModel, MarianConfig, MarianMTModel, PreTrainedTokenizerFast

from gec_hub.core import InputError
from gec_hub.filtering.sets import rank_sets
from gec_hub.filtering.sheets import Rating, read_sheet, write_sheet
from gec_hub.filtering.similarity import similarities
from gec_hub.filtering.study import Design, create_study, read_study
from gec_hub.lm.translation import Translator


def test_the_sets_follow_rank_differences_after_the_trim():
    rng = np.random.default_rng(0)
    en, ja = rng.permutation(200), rng.permutation(200)
    sets, gaps = rank_sets(en * 3.0, ja**2.0, 20), en - ja
    assert sorted(gaps[sets["en_high"]]) == sorted(gaps)[-30:-10]
    assert sorted(gaps[sets["ja_high"]]) == sorted(gaps)[10:30]
    assert sorted(abs(gaps[sets["sim"]])) == sorted(abs(gaps))[:20]
    assert len({*np.concatenate([*rank_sets(en, en, 60).values()])}) == 180
    with pytest.raises(InputError, match="cannot fill"):
        rank_sets(en, ja, 61)


def test_sheets_never_hold_a_formula(tmp_path):
    write_sheet(tmp_path / "sheet.csv", [("p1", "=1+1", "-あ"), ("p2", "One;=1+1", "＝あ")])
    rows = (tmp_path / "sheet.csv").read_text("utf-8-sig").splitlines()[1:]
    assert rows == ["p1,'=1+1,'-あ,,", "p2,One;'=1+1,'＝あ,,"]


def test_sheets_are_read_as_spreadsheets_save_them(write):
    text = "My ratings;;\r\n\r\nFluency;ID;Error\r\n４;p1;\r\n3,0;P2;\r\n;p3;En excess\r\n;p4;\r\n"
    expected = {"p1": Rating(4), "p2": Rating(3), "p3": Rating(0, "en_excess")}
    assert read_sheet(write("sheet.csv", text), {"p1", "p2", "p3", "p4"}) == expected


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("p1,,6", "line 2: '6' is not a fluency"),
        ("p1,,3.5", "not a fluency"),
        ("p1,typo,", "not an error type"),
        ("p9,,3", "no pair 'p9'"),
        ("p1,,3\np1,,4", "line 3: p1 was rated differently"),
        ("p1,,", "nothing is rated"),
    ],
)
def test_faulty_ratings_are_refused(write, rows, message):
    with pytest.raises(InputError, match=message):
        read_sheet(write("sheet.csv", f"id,error,fluency\n{rows}\n"), {"p1"})


@pytest.fixture
def corpus(pairs, write):
    return write("corpus.tsv", "".join(f"{en}\t{ja}\n" for en, ja in pairs))


def test_a_study_goes_out_to_raters_and_comes_back(cli, corpus, pairs, models, write, tmp_path):
    translations = write("mt.txt", "".join(f"{en if i % 2 else 'x'}\n" for i, (en, _) in enumerate(pairs)))
    options = "--en-model", models[0], "--ja-model", models[1], "--translations", translations, "--json"
    out = tmp_path / "study"
    first = json.loads(cli("fluency", "study", corpus, "--out", out, "--set-size", 10, *options).out)
    study = read_study(out)
    assert study.figures["bleu"] == pytest.approx([0, 100] * 60)
    lengths = [len(ja) for _, ja in pairs]
    expected = np.corrcoef(lengths, study.figures["ja_surprisal"])[0, 1]
    assert first["pearson"]["ja_tokens"]["ja_surprisal"]["r"] == pytest.approx(expected)

    with (out / "sheets/rater1.csv").open(encoding="utf-8-sig") as file:
        ids = [row["id"] for row in csv.DictReader(file)]
    assert sorted(ids) == sorted(study.rated) and len(ids) == 30
    sets = np.array([study.rated[id][1] for id in ids])
    grades = np.random.default_rng(0).choice([0, 1, 4, 5], (2, 30))
    for name, own in zip(("<a>", "b"), grades, strict=True):
        rows = [f"{id},,{grade}" if grade else f"{id},alignment," for id, grade in zip(ids, own, strict=True)]
        write(f"{name}.csv", "\n".join(["id,error,fluency", *rows]))
    found = json.loads(cli("fluency", "report", out, tmp_path / "<a>.csv", tmp_path / "b.csv", "--json").out)
    kappa = 1 - np.mean((grades[0] - grades[1]) ** 2) / np.mean(np.subtract.outer(*grades) ** 2)
    groups = [grades[1][(sets == name) & (grades[1] > 0)] for name in ("en_high", "ja_high", "sim")]
    assert found["kappa"][0]["kappa"] == pytest.approx(kappa)
    assert found["raters"]["b"]["kruskal_wallis_p"] == pytest.approx(stats.kruskal(*groups).pvalue)
    assert found["errors"]["sim"]["alignment"] == (grades[:, sets == "sim"] == 0).sum() / 2
    page = (out / "report.html").read_text("utf-8")
    assert page.count("data:image/png") == 3 and "&lt;a&gt;" in page and "<a>" not in page


def test_a_sample_keeps_its_translations_in_step(corpus, pairs, models, write, tmp_path):
    design = Design(*models, sample=40, set_size=5)
    whole, short = (write(f"{n}.txt", "".join(f"{en}\n" for en, _ in pairs[:n])) for n in (120, 119))
    create_study(corpus, tmp_path / "out", design._replace(translations=whole))
    assert read_study(tmp_path / "out").figures["bleu"] == pytest.approx([100] * 40)
    with pytest.raises(InputError, match="119 lines for the corpus's 120"):
        create_study(corpus, tmp_path / "other", design._replace(translations=short))


def test_hub_models_give_each_text_its_own_result_in_any_batch(tmp_path):
    torch.manual_seed(0)
    backend = Tokenizer(WordLevel({word: i for i, word in enumerate(["<pad>", "</s>", *"abcdef"])}, "f"))
    backend.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>", eos_token="</s>")
    parts = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in parts.items()}
    ids = {"pad_token_id": 0, "decoder_start_token_id": 0, "eos_token_id": 1, "forced_eos_token_id": 1}
    marian = MarianConfig(vocab_size=8, d_model=16, max_position_embeddings=8, init_std=1.0, **sizes, **ids)
    bert = BertConfig(vocab_size=8, hidden_size=16, num_hidden_layers=1, num_attention_heads=2)
    for name, model in {"mt": MarianMTModel(marian), "encoder": BertModel(bert)}.items():
        model.save_pretrained(tmp_path / name)
        tokenizer.save_pretrained(tmp_path / name)
    texts, translator, encoder = ["a", "b c d e", "c d"], str(tmp_path / "mt"), str(tmp_path / "encoder")
    translations = Translator(translator)(texts)
    assert translations == [Translator(translator)([text])[0] for text in texts]
    assert len(set(translations)) > 1
    first, second, third = similarities(encoder, texts, ["a", "e", "c d"])
    assert [first, third] == pytest.approx([1, 1]) and second < 0.99


def test_measures_are_compared_with_gug_style_ratings(cli, models, write):
    rows = [
        "the\t4\ttrain",
        '"""the"" cat saw"\t3\ttrain',
        "a b c d e f\t1.5\ttrain",
        "x\t1\ttest",
        "y\t0\tnone",
    ]
    path = write("gug.tsv", "\n".join(["Sentence\tAverage\tDataset", *rows]))
    run = cli("fluency", "compare", path, "--model", models[0], "--split", "train", "--json")
    found = {row["measure"]: row for row in map(json.loads, run.out.splitlines())}
    assert (found["surprisal"]["sentences"], found["surprisal"]["spearman"]) == (3, pytest.approx(1))
    assert [name for name, row in found.items() if row["default"]] == ["slor"]
    assert '"sentences": 4' in cli("fluency", "compare", path, "--model", models[0], "--json").out
