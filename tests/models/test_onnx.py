"""Taggers and encoder detectors in ONNX Runtime."""

import json
import os
import platform
import random
import shutil
import subprocess
import sys

import pytest
import safetensors.numpy
import transformers

import gec_hub
from gec_hub.core import InputError
from gec_hub.models import get_family, saving
from gec_hub.models.onnx.export import export
from gec_hub.models.onnx.network import OnnxNetwork

NAMES = ["tagger-adapter", "tagger-ngrams", "encoder-detector"]
TEXT = "Today he go to school."
WORDS = "today he she they go goes home to the school market again ."


@pytest.fixture(scope="module")
def models(unpack, tmp_path_factory):
    """Two are exported as they are, and one by being saved again."""
    folder = unpack(tmp_path_factory.mktemp("exported"))
    for name in NAMES:
        config = json.loads((folder / name / "config.json").read_bytes())
        config |= {"base_model": str(folder / "base"), "precision": "auto"}
        (folder / name / "config.json").write_text(json.dumps(config))
        shutil.copytree(folder / name, folder / f"{name}-in-torch")
    for name in NAMES[:2]:
        export(folder / name)
    detector = folder / NAMES[2]
    saving.save(saving.load(get_family(NAMES[2]), detector, precision="fp32"), detector)
    return folder


@pytest.fixture
def own(models, tmp_path):
    """A copy of the adapter, with a cache of its own."""
    folder = shutil.copytree(models / "tagger-adapter", tmp_path / "model")
    return folder, lambda: gec_hub.load(folder, cache_dir=tmp_path / "cache", device="cpu").correct(TEXT)


def sentences(name):
    rng, words = random.Random(0), list("私は本を読む。") if name == "tagger-ngrams" else WORDS.split()
    return [
        [*words[:2], *words[1:]],
        *(rng.choices(words, k=size) for size in [0, 1, 100, *[3, 4, 7, 12] * 10]),
    ]


def chances(system, batch):
    return [chance for row in system.weigh(batch)[1] for chance in row]


@pytest.mark.parametrize("name", NAMES)
def test_it_gives_torchs_results(models, name):
    batch, exact = sentences(name), gec_hub.load(models / f"{name}-in-torch", precision="fp32").system
    wide, narrow = (gec_hub.load(models / name, precision=p, device="cpu").system for p in ("fp32", None))
    assert isinstance(wide.network, OnnxNetwork) and not isinstance(exact.network, OnnxNetwork)
    assert chances(wide, batch) == pytest.approx(chances(exact, batch), abs=1e-4)
    found, right = ([[edit[:4] for edit in row] for row in one.run(batch)[0]] for one in (wide, exact))
    assert any(right) and found == right
    errors = [abs(a - b) for a, b in zip(chances(narrow, batch), chances(exact, batch), strict=True)]
    assert 1e-6 < sum(errors) / len(errors) < 0.005


@pytest.mark.parametrize("name", NAMES)
def test_in_int8_a_sentence_is_read_alike_alone_in_any_batch_and_in_any_thread(models, name, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    system, batch = gec_hub.load(models / name, device="cpu").system, sentences(name)
    alone = [chance for sentence in batch for chance in chances(system, [sentence])]
    assert chances(gec_hub.load(models / name, device="cpu").system, batch) == pytest.approx(alone, abs=1e-6)


def test_a_sentence_is_not_read_twice(models):
    system = gec_hub.load(models / "encoder-detector", device="cpu").system
    first = system.detect([TEXT.split()])
    system.network.session = None
    assert system.detect([TEXT.split()] * 2) == first * 2


def test_the_graph_holds_no_weights_and_no_path(models):
    graph = (models / "tagger-adapter/network.onnx").read_bytes()
    weights = safetensors.numpy.load_file(models / "base/model.safetensors")
    assert not [key for key, tensor in weights.items() if tensor.ndim == 2 and tensor.tobytes() in graph]
    assert b"site-packages" not in graph and bytes(models) not in graph


def test_the_cache_follows_the_weights_and_mends_itself(own, tmp_path, caplog):
    (folder, correct), cache = own, tmp_path / "cache/prepared"
    caplog.set_level("INFO", "gec_hub")
    assert correct().text == correct().text == "Today he goes to school."
    assert caplog.text.count("Preparing") == 1
    next(cache.glob("*/model.onnx")).write_bytes(b"cut")
    assert correct().edits
    path = folder / "adapter/adapter_model.safetensors"
    weights = safetensors.numpy.load_file(path)
    weights["base_model.model.head.token.bias"][0] = 1000
    safetensors.numpy.save_file(weights, path)
    assert not correct().edits
    gec_hub.load(folder.rename(tmp_path / "moved"), cache_dir=tmp_path / "cache", device="cpu")
    assert [entry.name.partition("-")[0] for entry in cache.glob("*/")] == ["moved"]


def test_it_runs_with_nowhere_to_cache(own, tmp_path):
    (tmp_path / "cache").touch()
    assert own[1]().edits


@pytest.mark.parametrize("file", ["network.onnx", "tokenizer.json", "adapter/adapter_model.safetensors"])
def test_a_cut_file_is_named(own, file):
    folder, correct = own
    (folder / file).write_bytes((folder / file).read_bytes()[:999])
    with pytest.raises(InputError, match=file):
        correct()


def test_an_adapter_leaves_a_large_tokenizer_in_its_base(models, tmp_path, monkeypatch):
    kind, name = get_family("tagger"), models / "tagger-adapter"
    config = kind.model_class.config_class.from_pretrained(name, precision="fp32")
    adapted = kind.model_class.with_adapter(name, config)
    family = kind(adapted.get_base_model(), saving.load_tokenizer(name, config))
    monkeypatch.setattr(saving, "_LARGE_VOCABULARY", 10)
    saving.save_adapter(family, adapted, tmp_path, family.model.dtype)
    assert not list(tmp_path.glob("tokenizer*"))
    in_torch = gec_hub.load(tmp_path).correct(TEXT).text
    assert gec_hub.pipeline(model=tmp_path)(TEXT)["text"] == in_torch
    shutil.copy(name / "network.onnx", tmp_path)
    assert gec_hub.load(tmp_path, device="cpu").correct(TEXT).text == in_torch == "Today he goes to school."


def test_other_families_are_refused(models):
    with pytest.raises(InputError, match="only these families"):
        export(models / "seq2seq")


PROBABILITIES = """
import json, sys, gec_hub
print(json.dumps(gec_hub.load(sys.argv[1], device="cpu").system.weigh([sys.argv[2].split()])[1][0]))
assert not {"torch", "transformers", "onnx", "huggingface_hub", "spacy"} & sys.modules.keys()
"""


@pytest.mark.parametrize("emulator", [[], ["qemu-x86_64", "-cpu", "Haswell"]], ids=["here", "without VNNI"])
def test_a_prepared_model_needs_no_torch_and_is_the_same_on_any_cpu(models, emulator):
    if emulator and not (shutil.which(emulator[0]) and platform.machine() == "x86_64"):
        pytest.skip("needs qemu-user")
    expected = chances(gec_hub.load(models / "encoder-detector", device="cpu").system, [WORDS.split()])
    command = [*emulator, sys.executable, "-c", PROBABILITIES, models / "encoder-detector", WORDS]
    output = subprocess.check_output(command, env=os.environ, stderr=subprocess.DEVNULL)
    assert json.loads(output) == pytest.approx(expected, abs=2e-3)


def test_the_pipeline_runs_a_named_model_as_load_does_and_a_given_one_as_it_is(models):
    folder = models / "tagger-adapter"
    named = gec_hub.pipeline(model=folder, device="cpu")
    assert named(TEXT) == gec_hub.load(folder, device="cpu").correct(TEXT).to_json()
    model = transformers.AutoModel.from_pretrained(folder)
    model.head.token.bias.data[0] = 1000
    assert named(TEXT)["edits"] and not transformers.pipeline("gec-correction", model)(TEXT)["edits"]
