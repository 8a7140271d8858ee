"""Splitting a batch, stages, selection, budgets, and resuming."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest
import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState
from accelerate.tracking import LOGGER_TYPE_TO_CLASS, GeneralTracker
from accelerate.utils import LoggerType
from safetensors.torch import load_file

import gec_hub
from gec_hub.core import GecError, InputError
from gec_hub.models import get_family
from gec_hub.training import checkpoint, run
from gec_hub.training.hardware import Cores, number_format
from gec_hub.training.loop import Loop
from gec_hub.training.recipe_files import dump_recipe
from gec_hub.training.run import train


def weights(folder):
    return load_file(next(folder.rglob("*model.safetensors")))


def record(folder):
    return json.loads((folder / "training.json").read_text())


def losses(folder):
    return [entry["loss"] for entry in record(folder)["history"]]


def identical(first, second):
    return first.keys() == second.keys() and all(torch.equal(first[name], second[name]) for name in first)


def test_accumulation_gives_the_same_losses(make_recipe, tmp_path):
    for pieces in (1, 5):
        train(make_recipe({"accumulation": pieces}, test=[]), tmp_path / str(pieces))
    assert losses(tmp_path / "5") == pytest.approx(losses(tmp_path / "1"), rel=1e-4)


COMMANDS = """
import json, sys
from gec_hub.cli import main

sys.exit(max(main(arguments) for arguments in json.loads(sys.argv[1])))
"""


def test_two_processes_match_one(make_recipe, detector, cli, sentences, write, tmp_path):
    """289 rows in batches of 16 leave a batch of one row, and the 31 validation rows do not halve."""
    recipe = make_recipe({"steps": None, "epochs": 3, "accumulation": 2, "validations": 3})
    recipe.validation.thresholds = {"threshold": [0.1, 0.3]}
    (tmp_path / "toy.yaml").write_text(dump_recipe(recipe))
    launch = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    text = write("text.txt", "".join(" ".join(words) + "\n" for words in sentences[:31]))
    detect = ["detect", text, "--tokenized", "--model", detector.folder]
    commands = [detect, ["train", tmp_path / "toy.yaml", "--out", tmp_path / "two", "--json"]]
    done = subprocess.run(
        [sys.executable, *launch, write("commands.py", COMMANDS), json.dumps(commands, default=str)],
        env=os.environ | {"ACCELERATE_USE_CPU": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    labels, alone = cli(*detect).out, train(recipe, tmp_path / "one")
    assert "\ti\n" in labels and done.stdout.startswith(labels)
    assert record(tmp_path / "two")["hardware"].startswith("2 process")
    assert losses(tmp_path / "two") == pytest.approx(losses(tmp_path / "one"), rel=1e-3)
    assert [json.loads(line) for line in done.stdout.removeprefix(labels).splitlines()] == [
        r.to_dict(samples=False) for r in alone
    ]
    counts = alone[1].scores["sentence_detection"].details
    assert counts["tp"] > 0 and sum(counts[name] for name in ("tp", "fp", "fn", "tn")) == 40


def killed_while_saving(recipe, folder, at):
    """Train in a child that is killed halfway through writing its checkpoint number `at`."""

    def child():
        save_file, saves = checkpoint.save_file, iter(range(1, 1000))

        def save(tensors, path, metadata):
            if next(saves) == at:
                path.write_bytes(b"half")
                os.kill(os.getpid(), signal.SIGKILL)
            save_file(tensors, path, metadata)

        checkpoint.save_file = save
        train(recipe, folder, checkpoint_minutes=0)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL


@pytest.mark.parametrize("lora", [None, {"rank": 2, "dropout": 0.1}])
def test_a_killed_run_resumes_to_the_same_weights(make_recipe, encoder, write, tmp_path, lora):
    source = make_recipe.source
    synthetic = source(
        "train", limit=40, noise={"kind": "random", "words": str(write("words.txt", "he\ngo\nhome\n"))}
    )
    recipe = make_recipe(
        model={"encoder": encoder, "encoder_config": {"hidden_dropout_prob": 0.2}},
        stages=[{"name": "synthetic", "data": [synthetic]}, {"name": "real", "data": [source("train")]}],
        lora=lora,
        test=[],
    )
    train(recipe, tmp_path / "whole")
    for at in (5, 8):
        killed_while_saving(recipe, tmp_path / "killed", at)
    with pytest.raises(InputError, match="not finished"):
        gec_hub.load(tmp_path / "killed")
    with pytest.raises(InputError, match="has another seed"):
        train(recipe.model_copy(update={"seed": 1}), tmp_path / "killed")
    train(recipe, tmp_path / "killed")
    assert identical(weights(tmp_path / "killed"), weights(tmp_path / "whole"))
    assert record(tmp_path / "killed")["history"] == record(tmp_path / "whole")["history"]
    assert not list((tmp_path / "killed/.run").glob("*.safetensors"))


def test_changed_data_is_not_resumed(make_recipe, toy, write, tmp_path):
    data = write("own.tsv", (toy / "train.tsv").read_text())
    recipe = make_recipe(stages=[{"data": [{"corpus": str(data)}]}])
    killed_while_saving(recipe, tmp_path / "run", 2)
    data.write_text(data.read_text() + "he go\the goes\n")
    with pytest.raises(InputError, match="data has changed"):
        train(recipe, tmp_path / "run")


def test_nothing_is_overwritten_unasked(make_recipe, write, tmp_path):
    recipe = make_recipe({"steps": 1}, validation={}, test=[])
    notes = write("mine/notes.txt", "mine")
    with pytest.raises(InputError, match="not a training run"):
        train(recipe, notes.parent, overwrite=True)
    train(recipe, tmp_path / "run")
    notes = write("run/notes.txt", "mine")
    with pytest.raises(InputError, match="is finished"):
        train(recipe, tmp_path / "run")
    train(make_recipe({"steps": 1}, lora={}, validation={}, test=[]), tmp_path / "run", overwrite=True)
    assert notes.read_text() == "mine" and not (tmp_path / "run/model.safetensors").exists()


def test_a_stage_ends_on_its_best_weights(make_recipe, tmp_path, monkeypatch):
    seen, choose = [], run.choose

    def rigged(family, *rest):
        seen.append({name: tensor.clone() for name, tensor in family.model.state_dict().items()})
        return choose(family, *rest)._replace(objective=(0, len(seen) == 2))

    monkeypatch.setattr(run, "choose", rigged)
    train(make_recipe({"validations": 3}, test=[]), tmp_path)
    assert identical(weights(tmp_path), seen[1]) and not identical(seen[1], seen[2])


def test_a_time_budget_ends_the_stage(make_recipe, tmp_path):
    train(make_recipe({"steps": None, "epochs": 1e6, "minutes": 0.002}, test=[]), tmp_path)
    assert 0 < record(tmp_path)["steps"] < 1000 and "dev.tsv detection" in record(tmp_path)["history"][-1]


def test_a_diverging_run_stops(make_recipe, tmp_path):
    with pytest.raises(GecError, match="lower the learning rate"):
        train(make_recipe({"learning_rate": 1e30, "validations": 0}), tmp_path)


def test_frozen_parameters_keep_their_pretrained_values(make_recipe, encoder, tmp_path, bf16_cpu):
    frozen = ["encoder.embeddings.*", "*.layer.1.*"]
    train(make_recipe(freeze=frozen, precision="auto", test=[]), tmp_path)
    ours, base = weights(tmp_path), load_file(f"{encoder}/model.safetensors")
    for name, kept in {
        "embeddings.word_embeddings.weight": True,
        "encoder.layer.1.output.dense.weight": True,
        "encoder.layer.0.output.dense.weight": False,
    }.items():
        assert torch.equal(ours[f"encoder.{name}"], base[f"bert.{name}"]) == kept


@pytest.mark.parametrize(("first", "second"), [({}, {}), ({}, None), (None, {}), (None, None)])
def test_a_run_continues_an_earlier_one(make_recipe, sentences, tmp_path, first, second):
    quick = {"validation": {}, "test": []}
    train(make_recipe(lora=first, **quick), tmp_path / "a")
    for name, rate in {"same": 1e-12, "moved": 1e-2}.items():
        schedule = {"learning_rate": rate, "head_learning_rate": rate, "steps": 2}
        train(make_recipe(schedule, start_from=str(tmp_path / "a"), lora=second, **quick), tmp_path / name)
    a, same, moved = (
        gec_hub.load(tmp_path / n).system.probabilities(sentences)[0] for n in ("a", "same", "moved")
    )
    assert same == pytest.approx(a, abs=1e-5) and moved != pytest.approx(a, abs=1e-4)
    assert (tmp_path / "same/adapter").exists() == (first == second == {})


def test_trackers_get_the_loss_and_the_scores(make_recipe, tmp_path, monkeypatch):
    logged = []

    class Tracker(GeneralTracker):
        name, requires_logging_directory, tracker = "tensorboard", False, None

        def __init__(self, run_name): ...

        def log(self, values, step):
            logged.append((step, set(values)))

    with pytest.raises(InputError, match="unknown or not installed"):
        train(make_recipe(), tmp_path, trackers=["nothing"])
    monkeypatch.setitem(LOGGER_TYPE_TO_CLASS, "tensorboard", Tracker)
    monkeypatch.setattr("accelerate.tracking._available_trackers", [LoggerType.TENSORBOARD])
    train(make_recipe(test=[]), tmp_path, trackers=["tensorboard"])
    assert logged == [(step, {"loss", "dev.tsv detection"}) for step in (3, 6)]


@pytest.fixture
def computed_in(monkeypatch):
    """The type of the head's output at each training step."""
    kinds, step = [], Loop._step

    def spy(self, *arguments):
        hook = self.family.model.head.register_forward_hook(lambda _, __, output: kinds.append(output.dtype))
        with hook:
            return step(self, *arguments)

    monkeypatch.setattr(Loop, "_step", spy)
    return kinds


def test_one_process_trains_at_one_precision_after_another(make_recipe, tmp_path, computed_in, bf16_cpu):
    for precision in ("auto", "fp32", "bf16", "fp32"):
        recipe = make_recipe({"steps": 1}, precision=precision, validation={}, test=[])
        train(recipe, tmp_path, overwrite=True)
        assert {tensor.dtype for tensor in weights(tmp_path).values()} == {torch.float32}
    automatic = torch.bfloat16 if bf16_cpu else torch.float32
    assert computed_in == [automatic, torch.float32, torch.bfloat16, torch.float32]


def test_the_users_own_accelerator_outlives_a_run(make_recipe, tmp_path, computed_in, monkeypatch):
    monkeypatch.setattr(AcceleratorState, "_shared_state", {})
    own = Accelerator(cpu=True, mixed_precision="bf16")
    train(make_recipe({"steps": 1}, validation={}, test=[]), tmp_path)
    assert computed_in == [torch.float32] and own.mixed_precision == "bf16"


@pytest.mark.parametrize(
    ("family", "bf16", "expected"),
    [
        ("seq2seq", False, "fp32"),
        ("unmt", False, "fp32"),
        ("tagger", False, "fp16"),
        ("seq2seq", True, "bf16"),
    ],
)
def test_t5_is_kept_out_of_fp16_on_older_gpus(monkeypatch, family, bf16, expected):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: bf16)
    assert number_format("auto", torch.device("cuda"), get_family(family).decodes) == expected


def test_threads_follow_the_free_cores(monkeypatch):
    clock, threads = {"now": 0.0, "free": 0.0}, []
    monkeypatch.setattr(Cores, "_times", lambda self: (clock["now"], clock["free"]))
    monkeypatch.setattr("gec_hub.training.hardware._allowed_cores", lambda: [0, 1])
    monkeypatch.setattr(torch, "set_num_threads", threads.append)
    fixed = Cores(torch.device("cpu"))
    monkeypatch.delenv("OMP_NUM_THREADS")
    cores = Cores(torch.device("cpu"))
    for free in (1.95, 1.4, 0.3, 2.0):
        clock.update(now=clock["now"] + 10, free=clock["free"] + 10 * free)
        cores.adjust()
        fixed.adjust()
    assert threads == [2, 1, 1, 2] and cores.most_used == 2


@pytest.mark.parametrize("family", ["tagger", "encoder-detector"])
def test_bf16_gives_nearly_the_losses_of_fp32(make_recipe, tmp_path, family):
    for precision in ("fp32", "bf16"):
        recipe = make_recipe(
            {"steps": 2, "validations": 1}, family=family, lora={}, precision=precision, test=[]
        )
        train(recipe, tmp_path / precision)
    assert losses(tmp_path / "bf16") == pytest.approx(losses(tmp_path / "fp32"), rel=0.02)
