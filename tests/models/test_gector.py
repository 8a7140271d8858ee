"""GECToR checkpoints. gector_outputs.json is what `gector` 1.2.0 makes of the tiny models built here."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
from transformers import AutoModel, AutoTokenizer, BertConfig, BertTokenizer

import gec_hub
from gec_hub.core import InputError, apply_to_tokens
from gec_hub.models.gector.corrector import GrammarlyReading
from gec_hub.models.gector.tags import apply_tags

WORDS = ["he", "go", "Home", "cats", "well-known", "the", "school", "NEW", ".", "walking"]
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS[:3], *WORDS[5:9], "well", "-", "known"]
PIECES += ["cat", "##s", "walk", "##ing", "$", "START", "goes", "a"]
TAGS = ["$KEEP", "$DELETE", "$APPEND_the", "$REPLACE_a", "$TRANSFORM_VERB_VB_VBZ", "$TRANSFORM_SPLIT_HYPHEN"]
TAGS += [f"$TRANSFORM_CASE_{case}" for case in ("LOWER", "UPPER", "CAPITAL")]
TAGS += ["$TRANSFORM_AGREEMENT_PLURAL", "$TRANSFORM_CASE_CAPITAL_1"]
SENTENCES = [random.Random(seed).choices(WORDS, k=3 + seed % 9) for seed in range(24)]
SETTINGS = {"plain": (0.0, 0.0), "careful": (0.1, 0.4)}
# In later passes the package departs from Grammarly's rules on cycles and on long words.
PASSES = {"hub": 5, "th": 2}
PREFIXES = {
    "hub": ("bert.", "label_proj_layer.", "d_proj_layer."),
    "th": (
        "text_field_embedder.token_embedder_bert.bert_model.",
        "tag_labels_projection_layer._module.",
        "tag_detect_projection_layer._module.",
    ),
}


def weights(config, layout):
    """Grammarly's heads have rows for unknown and padding too, which training leaves improbable."""
    rng, (encoder, tags, flags) = np.random.default_rng(0), PREFIXES[layout]
    shapes = {
        encoder + name: tensor.shape for name, tensor in AutoModel.from_config(config).state_dict().items()
    }
    shapes = {name: shape for name, shape in shapes.items() if layout == "th" or "pooler" not in name}
    for head, rows in {tags: len(TAGS) + 1 + (layout == "th"), flags: 4 if layout == "th" else 2}.items():
        shapes |= {f"{head}weight": (rows, config.hidden_size), f"{head}bias": (rows,)}
    found = {name: torch.tensor(rng.normal(0, 0.25, shapes[name])).float() for name in sorted(shapes)}
    for name, tensor in found.items():
        if name.endswith(("LayerNorm.weight", "bias", "token_type_embeddings.weight")):
            tensor.fill_("LayerNorm.weight" in name)
        tensor *= 2 if "word_embeddings" in name or name.startswith(tags) else 1
    found[f"{tags}bias"][0] += 2
    found[f"{tags}bias"][len(TAGS) :] = found[f"{flags}bias"][2:] = -50
    return found


def build(folder, tokenizer=None, config_class=BertConfig):
    """An encoder, and on it a checkpoint in each layout."""
    tokenizer = tokenizer or BertTokenizer({piece: n for n, piece in enumerate(PIECES)}, do_lower_case=False)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = config_class(vocab_size=len(tokenizer), **sizes)
    AutoModel.from_config(config).save_pretrained(folder / "encoder")
    tokenizer.save_pretrained(folder / "encoder")
    config.vocab_size += tokenizer.add_special_tokens({"additional_special_tokens": ["$START"]})
    tokenizer.save_pretrained(folder / "hub")
    labels = dict(enumerate([*TAGS, "<OOV>", "<PAD>"]))
    record = {"architectures": ["GECToR"], "model_id": str(folder / "encoder"), "id2label": labels}
    (folder / "hub/config.json").write_text(json.dumps(record | {"max_length": 14}))
    safetensors.torch.save_file(weights(config, "hub"), folder / "hub/model.safetensors")
    torch.save(weights(config, "th"), folder / "tiny_1_gector.th")
    (folder / "labels.txt").write_text("\n".join([*TAGS, "@@UNKNOWN@@", "@@PADDING@@"]))
    (folder / "verb-form-vocab.txt").write_text("go_goes:VB_VBZ\ngo_gone:VB_VBZ\nschool_schools:VB_VBZ\n")
    return folder


def outputs(folder, layout, setting):
    name, own = ("hub", {}) if layout == "hub" else ("tiny_1_gector.th", {"encoder": str(folder / "encoder")})
    own |= dict(zip(("keep_confidence", "min_error_probability"), SETTINGS[setting], strict=True))
    system = gec_hub.load(
        folder / name, verbs=folder / "verb-form-vocab.txt", passes=PASSES[layout], **own
    ).system
    return [
        " ".join(apply_to_tokens(*both)) for both in zip(SENTENCES, system.correct(SENTENCES), strict=True)
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("gector"))


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("layout", PREFIXES)
def test_the_output_is_the_gector_packages(folder, layout, setting):
    expected = json.loads(Path(__file__).with_name("gector_outputs.json").read_text())
    assert outputs(folder, layout, setting) == expected[layout][setting]


def test_tags_that_join_words_or_begin_a_sentence():
    tags = ["$APPEND_So", "$MERGE_HYPHEN", "$KEEP", "$MERGE_SPACE", "$KEEP", "$TRANSFORM_CASE_CAPITAL_1"]
    words = ["well", "known", "any", "one", "ipHONE", "!"]
    assert " ".join(apply_tags(words, tags, {})) == "So well-known anyone iPhone !"
    assert apply_tags(["cats"], ["$KEEP", "$TRANSFORM_AGREEMENT_SINGULAR"], {}) == ["cat"]
    assert apply_tags(["a"], ["$DELETE", "$MERGE_SPACE"], {}) == ["a"]


def test_grammarlys_limits_on_length(folder):
    read = GrammarlyReading(AutoTokenizer.from_pretrained(folder / "hub"))
    assert read(["-------", "cats"]).firsts == [0, 1, 6]
    assert (len(read(["cats"] * 39).ids), len(read(["cats"] * 99).ids)) == (79, 51)
    system = gec_hub.load(folder / "tiny_1_gector.th", encoder=str(folder / "encoder")).system
    assert system.correct([[], ["he", "go"]]) == [[], []]


def test_what_is_missing_is_named(folder, write):
    checkpoint, encoder = folder / "tiny_1_gector.th", str(folder / "encoder")
    with pytest.raises(InputError, match="does not record its encoder"):
        gec_hub.load(checkpoint)
    with pytest.raises(InputError, match="13 tags, and its list has 1"):
        gec_hub.load(checkpoint, encoder=encoder, labels=write("labels.txt", "$KEEP"))
    with pytest.raises(InputError, match="give its path as `verbs`"):
        gec_hub.load(folder / "hub")
    with pytest.raises(InputError, match="cannot load"):
        gec_hub.load(write("bert_0_cut.th", b"PK"))
