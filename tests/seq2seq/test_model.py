"""The conditions, the second decoder, the export and the comparison."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import torch
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

import gec_hub
from gec_hub.core import InputError
from gec_hub.models.batching import IGNORE
from gec_hub.models.family import Pair
from gec_hub.models.seq2seq import Seq2Seq
from gec_hub.models.seq2seq.conditions import CONDITIONS
from gec_hub.models.seq2seq.family import tasks
from gec_hub.training.parameters import add_lora
from gec_hub.training.recipe import Lora
from gec_hub.training.recipe_files import load_recipe
from gec_hub.training.run import train

PLAIN, READ = "訂正: 本をを読む。", "訂正: 本をを読む。 読み: ほんををよむ。"
FIX, YOMI = "訂正文: 本を読む。", "読み方: ほんをよむ。"


def create(checkpoint, pairs, condition):
    return Seq2Seq.create(
        Seq2Seq.options_class(checkpoint=checkpoint, condition=condition), "ja", "char", pairs
    )


@pytest.fixture(scope="module")
def settings(checkpoint, typos, tmp_path_factory):
    """What turns the paper's recipe into one for the tiny checkpoint and a JWTD of four pairs."""
    folder = tmp_path_factory.mktemp("data") / "jwtd_v2.0"
    folder.mkdir()
    kinds = ["kanji-conversion_a", "insertion_a", "not-typo", "deletion"]
    rows = [
        {"pre_text": a, "post_text": b, "category": kind} for (a, b), kind in zip(typos, kinds, strict=True)
    ]
    unseen = [row | {side: "本" + row[side] for side in ("pre_text", "post_text")} for row in rows]
    for split, own in {"train": rows, "test": unseen, "gold": unseen}.items():
        (folder / f"{split}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in own))
    test = "test=[{corpus: jwtd, split: test, metrics: {char_f: {}, gleu: {unit: char, nfkc: true}}}]"
    return folder, [
        f"model.checkpoint={checkpoint}",
        "train.accumulation=1",
        "precision=fp32",
        "inference_precision=fp32",
        test,
    ]


@pytest.fixture(scope="module")
def dual(settings, tmp_path_factory):
    (data, changes), out = settings, tmp_path_factory.mktemp("dual")
    train(load_recipe("jwtd-t5", [*changes, "train.epochs=80", "train.learning_rate=2e-2"]), out, data)
    return out


@pytest.mark.parametrize(
    ("names", "wanted"),
    [
        ("1", [(PLAIN, FIX)]),
        ("2", [(PLAIN, f"{FIX} {YOMI}")]),
        ("3 3'", [(PLAIN, FIX, YOMI)]),
        ("4", [(PLAIN, FIX), ("読み: 本を読む。", YOMI)]),
        ("5", [(READ, FIX)]),
        ("6", [(READ, f"{FIX} {YOMI}")]),
        ("7 7'", [(READ, FIX, YOMI)]),
    ],
)
def test_the_conditions_are_those_of_table_1(pairs, names, wanted):
    for name in names.split():
        assert list(tasks(CONDITIONS[name], pairs[1:2], "ja")) == wanted


@pytest.mark.parametrize(("condition", "weight"), [(7, 1.0), ("7′", 0.5)])
def test_both_decoders_start_as_the_checkpoints(checkpoint, pairs, condition, weight):
    family, stock = create(checkpoint, pairs, condition), AutoModelForSeq2SeqLM.from_pretrained(checkpoint)
    batch = family.collate(family.encode(pairs[:1]))
    text, reading = (
        stock(batch["input_ids"], labels=batch[name]).loss for name in ("labels", "reading_labels")
    )
    family.model.tie_weights()
    assert family.model(**batch).loss.item() == pytest.approx((text + weight * reading).item(), rel=1e-5)
    first, second = ({*family.model.stock(name).decoder.block.parameters()} for name in ("text", "reading"))
    assert first and len(first) == len(second) and not first & second


def test_splitting_a_batch_changes_nothing(checkpoint, pairs):
    family = create(checkpoint, pairs, "3p")
    rows = family.encode(pairs)
    assert (family.collate(rows)["reading_labels"] == IGNORE).any()
    parts = [family.model(**family.collate([row])).loss.item() * row.weight for row in rows]
    whole = family.model(**family.collate(rows)).loss.item()
    assert whole == pytest.approx(sum(parts) / sum(row.weight for row in rows), rel=1e-5)


def test_it_generates_with_either_decoder(dual, typos):
    corrector = gec_hub.load(dual)
    assert [one.text for one in corrector.correct([a for a, _ in typos])] == [b for _, b in typos]
    assert gec_hub.load(dual, beams=3).correct("本をを読む。").text == "本を読む。"
    assert corrector.system.readings([list("猫が走た。")]) == ["ねこがはしった。"]
    model, tokenizer = AutoModel.from_pretrained(dual), AutoTokenizer.from_pretrained(dual)
    for decoder, wanted in {"text": FIX, "reading": YOMI}.items():
        ids = model.generate(**tokenizer(READ, return_tensors="pt"), decoder=decoder, max_new_tokens=20)
        assert tokenizer.decode(ids[0], skip_special_tokens=True) == wanted


def test_the_export_is_a_stock_t5(dual, cli, tmp_path):
    out = tmp_path / "stock"
    assert cli("seq2seq", "export", dual, out).status == 0
    stock, ours = AutoModelForSeq2SeqLM.from_pretrained(out), AutoModel.from_pretrained(dual)
    ids = torch.tensor([[5, 6, 7, 1]])
    assert type(stock).__name__ == "T5ForConditionalGeneration"
    assert torch.allclose(stock(ids, labels=ids).logits, ours(ids, labels=ids).logits, atol=1e-5)
    assert json.loads((out / "config.json").read_text())["tie_word_embeddings"] is False
    assert cli("correct", "--model", out, stdin="本をを読む。\n").out == "本を読む。\n"
    assert "already exists" in cli("seq2seq", "export", dual, out).err
    assert "nothing to export" in cli("seq2seq", "export", out, tmp_path / "again").err


def test_any_hub_encoder_decoder_runs_with_its_prefix(checkpoint, cli, monkeypatch):
    read, requests = [], Seq2Seq.requests
    monkeypatch.setattr(
        Seq2Seq, "requests", lambda self, *both: read.extend(both[0]) or requests(self, *both)
    )
    done = cli("correct", "--model", checkpoint, "--lang", "ja", "--prefix", "訂正:", stdin="本をを読む。\n")
    # Its weights are random, so it never ends, and the sentence stays.
    assert (done.out, read) == ("本をを読む。\n", [PLAIN])
    assert "beams must be" in cli("correct", "--model", checkpoint, "--beams", "0").err


def test_both_decoders_train_under_lora_and_two_processes(settings, tmp_path):
    data, changes = settings
    changes = [*changes, "lora={rank: 2}", "train.learning_rate=1e-2", "test=[]"]
    launch = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    command = ["-m", "gec_hub", "train", "jwtd-t5", "--out", tmp_path / "two", "--data-dir", data]
    done = subprocess.run(
        [sys.executable, *launch, *command, *(f"--set={one}" for one in changes)],
        env=os.environ | {"ACCELERATE_USE_CPU": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    train(load_recipe("jwtd-t5", changes), tmp_path / "one", data)
    one, two = (json.loads((tmp_path / run / "training.json").read_text()) for run in ("one", "two"))
    assert two["hardware"].startswith("2 process")
    assert two["history"][0]["loss"] == pytest.approx(one["history"][0]["loss"], rel=1e-4)
    model = AutoModel.from_pretrained(tmp_path / "two")
    base = AutoModelForSeq2SeqLM.from_pretrained(model.config.base_model)
    networks = [base, model.stock(), model.stock("reading")]
    assert (
        len({network.decoder.block[0].layer[0].SelfAttention.q.weight.sum().item() for network in networks})
        == 3
    )
    assert torch.equal(model.network.shared.weight, base.shared.weight)


def test_one_command_compares_the_conditions(settings, cli, tmp_path):
    data, changes = settings
    command = [
        "seq2seq",
        "compare",
        "--out",
        tmp_path,
        "--data-dir",
        data,
        *(f"--set={one}" for one in changes),
    ]
    done = cli(*command, "--conditions", "2", "4", "7p")
    assert done.status == 0, done.err
    assert done.out.count("7'. (text+yomi)2{fix, yomi(0.5)}") == 2 and "kanji-conversion_a" in done.out
    assert "Table 2" in done.out and "GLEU" in done.out and "Table 4" in done.out
    shutil.rmtree(tmp_path / "4")
    assert cli(*command, "--conditions", "2", "4", "7'").out == done.out and not (tmp_path / "4").exists()
    assert json.loads(cli(*command, "--conditions", "4", "--json").out)["condition"] == "4"
    assert "another recipe" in cli(*command, "--set", "seed=1").err
    assert "unknown condition" in cli(*command, "--conditions", "8").err


def test_text_that_the_model_cannot_read_is_refused(checkpoint, pairs):
    with pytest.raises(InputError, match="cannot write this ja text"):
        create(checkpoint, [Pair(list("東京都庁"), list("東京都庁"), ())], "1")
    with pytest.raises(InputError, match="longer than"):
        create(checkpoint, [Pair(list("猫本" * 99), list("猫本" * 99), ())], "1")
    with pytest.raises(InputError, match="Japanese readings"):
        Seq2Seq.create(Seq2Seq.options_class(condition=1), "zh", "char", pairs)


def test_lora_leaves_an_output_layer_that_is_the_embeddings(pairs):
    sizes = {"d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1}
    model = Seq2Seq.create(Seq2Seq.options_class(network=sizes), "ja", "char", pairs * 2).model
    model.head_modules = ()
    adapted = add_lora(model, Lora(rank=2))
    names = [name for name, parameter in adapted.named_parameters() if parameter.requires_grad]
    assert names and not [name for name in names if "lm_head" in name]
