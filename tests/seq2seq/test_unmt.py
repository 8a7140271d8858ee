"""UNMT's objectives, its languages and its stages."""

import itertools
import json

import pytest
import torch
from transformers import AutoModel

import gec_hub
from gec_hub.core import Edit, GecError, InputError, apply_to_tokens
from gec_hub.models.batching import IGNORE
from gec_hub.models.family import Pair
from gec_hub.models.unmt import Unmt, noise
from gec_hub.models.unmt.model import COR, ERR
from gec_hub.training.recipe_files import load_recipe
from gec_hub.training.run import train
from gec_hub.training.sources import Reader

SIZES = "{d_model: 16, d_kv: 4, d_ff: 16, num_layers: 1}"
CORRECT = [
    f"{who} says that the {noun} goes {where} ."
    for who, noun, where in itertools.product(
        ["He", "London", "The cat"], ["cat", "dog"], ["home", "to London"]
    )
]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A shipped recipe on a dozen sentences of each language."""
    folder = tmp_path_factory.mktemp("comparable")
    (folder / "cor.txt").write_text("\n".join(CORRECT))
    (folder / "err.txt").write_text("\n".join(CORRECT).replace("goes", "go"))
    data = [f"stages.0.data.{n}.text={folder}/{side}.txt" for n, side in enumerate(["err", "cor"])]
    plain = ["train.minutes=null", "validation={}", "test=[]", "precision=fp32", "inference_precision=fp32"]
    return lambda name, *changes: load_recipe(name, [*data, *plain, *changes])


@pytest.fixture(scope="module")
def pretrained(small, tmp_path_factory):
    out = tmp_path_factory.mktemp("mlm")
    train(small("unmt-mlm-en", f"model.network={SIZES}", "train.steps=100", "train.learning_rate=2e-2"), out)
    return out


@pytest.fixture(scope="module")
def both_sides(small):
    sources = small("unmt-mlm-en").stages[0].data
    return [Reader("en", "word", None).pairs(source).pairs[0] for source in sources]


def started(pretrained, pairs, **options):
    return Unmt.create(Unmt.options_class(start=str(pretrained), **options), "en", "word", pairs)


def test_the_noise_has_the_papers_rates():
    torch.manual_seed(0)
    ids = [*range(10, 4010), 1]
    damaged = noise.damage(ids, {1}, 3, drop=0.3, mask=0.3, shuffle=5)
    assert damaged[-1] == 1 and len(damaged) / len(ids) == pytest.approx(0.7, abs=0.03)
    assert damaged.count(3) / len(damaged) == pytest.approx(0.3, abs=0.03)
    moves = [abs(token - 10 - place) for place, token in enumerate(noise.damage(ids, {1}, 3, 0, 0, 5)[:-1])]
    assert max(moves) == 4
    assert noise.damage(ids, {1}, 3, 0, 0, 0) == ids and len(noise.damage([5, 1], {1}, 3, 0.999, 0, 0)) == 2
    inputs, labels = noise.hide(ids, {1}, 3, 5000)
    assert len(ids) - labels.count(IGNORE) == 600 and inputs.count(3) / 600 == pytest.approx(0.8, abs=0.05)
    assert all(
        label == old or (label, new) == (IGNORE, old)
        for old, new, label in zip(ids, inputs, labels, strict=True)
    )


def test_the_masked_lm_learns_and_starts_the_decoder(pretrained, both_sides):
    first, last = (
        entry["loss"] for entry in json.loads((pretrained / "training.json").read_text())["history"]
    )
    assert last < 0.8 * first
    with pytest.raises(GecError, match="only pre-trained"):
        gec_hub.load(pretrained).correct("He go home.")
    network, saved = (
        started(pretrained, both_sides).model.network,
        AutoModel.from_pretrained(pretrained).network,
    )
    ours, theirs = network.decoder.block[0].layer, saved.encoder.block[0].layer
    assert torch.equal(ours[0].SelfAttention.q.weight, theirs[0].SelfAttention.q.weight)
    assert torch.equal(ours[-1].DenseReluDense.wo.weight, theirs[-1].DenseReluDense.wo.weight)
    assert torch.equal(*(layer[0].SelfAttention.compute_bias(9, 9).tril() for layer in (ours, theirs)))
    assert network.lm_head.weight is network.shared.weight


def test_back_translation_adds_both_directions_at_its_weight(pretrained, both_sides):
    family = started(pretrained, both_sides, back_translation=0.01)
    batch = family.collate(family.encode(both_sides))
    assert (batch["source"].tolist(), batch["target"].tolist()) == (
        [ERR, COR, COR, ERR],
        [ERR, COR, ERR, COR],
    )
    model, labels = family.model.eval(), batch["labels"]
    assert torch.equal(labels[:2], labels[2:])
    made = model.generate(
        labels[1:2, : (labels[1] != IGNORE).sum()], source=COR, target=ERR, max_new_tokens=4
    )[0, 1:]
    assert torch.equal(batch["input_ids"][3, : len(made)], made)
    halves = [{k: v[rows] for k, v in batch.items() if k != "translated"} for rows in (slice(2), slice(2, 4))]
    denoising, back = (model(**half).loss.item() for half in halves)
    assert model(**batch).loss.item() == pytest.approx(denoising + 0.01 * back, rel=1e-5)
    assert model(**halves[0] | {"target": COR}).loss.item() != pytest.approx(denoising, rel=1e-5)


@pytest.mark.parametrize(("name", "language"), [("unmt-dae-en", COR), ("unmt-bt-en", ERR)])
def test_the_papers_recipes_run(small, pretrained, both_sides, tmp_path, name, language):
    recipe = small(name, f"model.start={pretrained}", "train.steps=2")
    train(recipe, tmp_path)
    system = gec_hub.load(tmp_path).system
    assert system.config.network.dropout_rate == recipe.model["network"]["dropout_rate"]
    [row] = system.encode([Pair(both_sides[0].source, both_sides[1].source, ())])
    assert system.model.learner_language == row.features.source_language == language
    assert gec_hub.load(tmp_path, threshold=1).correct("I recieve it.").text == "I receive it."
    checker, rest = gec_hub.load(tmp_path, threshold=1).system.take_apart()
    assert checker.correct([["recieve"]]) != rest.correct([["recieve"]]) == [[]]
    assert not gec_hub.load(tmp_path, threshold=1, spelling=False).correct("I recieve it.").edits


@pytest.mark.parametrize(
    ("source", "edit", "wanted"),
    [
        ("The cat go .", Edit(2, 3, "goes"), "The cat goes ."),
        ("Cat goes .", Edit(0, 0, "the"), "The cat goes ."),
        ("The London goes .", Edit(0, 1, ""), "London goes ."),
    ],
)
def test_the_model_reads_truecased_text_and_users_do_not(pretrained, both_sides, source, edit, wanted):
    family, read = started(pretrained, both_sides), []
    family.rewrite = lambda sentences: read.extend(sentences) or [[edit._replace(confidence=0.7)]]
    [edits] = family.correct([source.split()])
    assert read[0][0].islower() and " ".join(apply_to_tokens(source.split(), edits)) == wanted
    assert max(edit.confidence or 0 for edit in edits) == 0.7


def test_settings_that_cannot_work_are_refused(small, pretrained, tmp_path):
    start = f"model.start={pretrained}"
    for change, message in {
        "model.merges=5": "leave out merges",
        "lora={}": "no linear layer",
        "unit=char": "not a UNMT model of this language",
        "stages.0.data.0.noise={}": "leave out corpus and noise",
    }.items():
        with pytest.raises(InputError, match=message):
            train(small("unmt-dae-en", start, change), tmp_path)
