import json
import math

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    BertConfig,
    BertLMHeadModel,
    GPT2Config,
    GPT2LMHeadModel,
    PreTrainedTokenizerFast,
)

from gec_hub.core import InputError
from gec_hub.lm import NgramModel, load
from gec_hub.lm.causal import CausalModel
from gec_hub.lm.surprisal import measure_lines

WORDS = ["<eos>", "<unk>", *"abcdefgh"]


@pytest.fixture(scope="module")
def tokenizer():
    backend = Tokenizer(models.WordLevel({word: index for index, word in enumerate(WORDS)}, "<unk>"))
    backend.pre_tokenizer = pre_tokenizers.Whitespace()
    return PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="<eos>", unk_token="<unk>")


@pytest.fixture(scope="module")
def folder(tokenizer, tmp_path_factory):
    torch.manual_seed(0)
    sizes = {"n_positions": 8, "n_embd": 16, "n_layer": 1, "n_head": 2, "initializer_range": 0.3}
    model = GPT2LMHeadModel(GPT2Config(vocab_size=len(WORDS), bos_token_id=0, eos_token_id=0, **sizes))
    folder = tmp_path_factory.mktemp("gpt")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def direct(model, context, word):
    logits = model.model(torch.tensor([context])).logits[0, -1]
    return logits.log_softmax(-1)[word].item() / math.log(10)


def test_a_batch_scores_as_each_token_does_alone(folder):
    model, lines = load(folder), ["a b c", "", "h", "d e f g a b c", "b b"]
    rows = [[0, *map(WORDS.index, line.split())] for line in lines]
    expected = [direct(model, row[:i], row[i]) for row in rows for i in range(1, len(row))]
    scores = model.score(lines)
    assert scores.lengths.tolist() == [3, 0, 1, 7, 2]
    assert scores.log10 == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("kind", "sizes", "reads_trees"),
    [
        ("gpt2", {"n_embd": 16, "n_layer": 1, "n_head": 2}, True),
        (
            "llama",
            {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16},
            True,
        ),
        ("bloom", {"hidden_size": 16, "n_layer": 1, "n_head": 2}, False),
    ],
)
def test_lines_that_begin_alike_score_as_they_do_alone(tokenizer, kind, sizes, reads_trees):
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=len(WORDS), initializer_range=0.3, **sizes)
    model, rng = CausalModel(AutoModelForCausalLM.from_config(config), tokenizer), np.random.default_rng(0)
    lines = [" ".join(rng.choice(list("ab"), size)) for size in [*rng.integers(12, size=120), 300]]
    lines.append(lines[-1][:-20])
    assert model._reads_trees == reads_trees
    alone = np.concatenate([model.score([line]).log10 for line in lines])
    assert model.score(lines).log10 == pytest.approx(alone, abs=1e-4)


def test_a_long_line_is_scored_once_in_overlapping_windows(folder):
    model, row = load(folder), [0, *np.random.default_rng(0).integers(2, 10, 17).tolist()]
    starts = [0] * 7 + [4] * 4 + [8] * 4 + [10] * 2
    expected = [direct(model, row[start:i], row[i]) for i, start in enumerate(starts, 1)]
    assert model.score([" ".join(WORDS[i] for i in row[1:])]).log10 == pytest.approx(expected, abs=1e-5)


def test_a_special_token_in_the_text_is_text(folder):
    assert 0 not in load(folder).score(["a <eos> b"]).ids


def test_the_models_own_frequencies_are_a_repeatable_distribution(folder):
    first, second = load(folder).unigram_log10, load(folder).unigram_log10
    assert first.tolist() == second.tolist()
    assert (10**first).sum() == pytest.approx(1)


def test_a_masked_model_is_refused(tokenizer):
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    with pytest.raises(InputError, match="sees later tokens"):
        CausalModel(
            BertLMHeadModel(BertConfig(vocab_size=len(WORDS), initializer_range=0.3, **sizes)), tokenizer
        )


def test_the_measures_follow_their_definitions(tmp_path):
    model = NgramModel.build(["a b", "a b", "b a b"], tmp_path, 2)
    bits = model.score(["a a"]).log10 * math.log2(10)
    gains = bits - np.log2([4 / 15, 4 / 15, 4 / 15])
    expected = [3, -bits.sum(), -bits.mean(), gains.mean(), -gains[1:].sum() / 3]
    assert gains[0] > 0 > max(gains[1:])
    assert [column[0] for column in measure_lines(model, ["a a"])] == pytest.approx(expected)


def test_the_command_gives_sentences_and_tokens(cli, folder, tmp_path):
    run = cli("surprisal", "--model", folder, "--tokens", "--json", stdin="a b\n\n")
    first, blank = map(json.loads, run.out.splitlines())
    assert [token for token, _ in first["by_token"]] == ["a", "b"]
    assert sum(bits for _, bits in first["by_token"]) == pytest.approx(first["surprisal"])
    assert (first["fluency"], blank["fluency"]) == (-first["shortfall"], None)
    NgramModel.build(["a b"], tmp_path, 2)
    header, row = (
        line.split("\t") for line in cli("surprisal", "--model", tmp_path, stdin="b a").out.splitlines()
    )
    assert (row[0], row[-1]) == (row[header.index("slor")], "b a")
    tokens = cli("surprisal", "--model", tmp_path, "--tokens", stdin="b").out.splitlines()[1:]
    assert [line.split("\t")[::2] for line in tokens] == [["1", "b"], ["1", "</s>"]]


def test_an_unknown_model_is_explained(cli):
    assert "expected a model from" in cli("surprisal", "--model", "no/such-model", stdin="a").err
