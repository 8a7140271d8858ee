"""Drafting must give greedy search's output, whatever the drafts are."""

import random

import pytest
import torch
import transformers
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from gec_hub.models.decoding import Request, beam_search, greedy_search, keep_plain_settings
from gec_hub.models.decoding.drafts import Drafter
from gec_hub.models.decoding.protocol import padded
from gec_hub.models.decoding.stock import CACHED

IDS = {"vocab_size": 24, "pad_token_id": 0, "eos_token_id": 1, "decoder_start_token_id": 2}
T5 = {"d_model": 16, "d_kv": 4, "num_heads": 2, "d_ff": 16, "num_layers": 2, "initializer_factor": 3.0}
BART = {"d_model": 16, "init_std": 0.3, "max_position_embeddings": 40} | {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in {"layers": 2, "attention_heads": 2, "ffn_dim": 16}.items()
}
LIMIT = 24


def make(model_type, seed=1):
    if model_type == "encoder-decoder":
        sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
        sides = [transformers.BertConfig(vocab_size=24, initializer_range=0.4, **sizes) for _ in range(2)]
        config = transformers.EncoderDecoderConfig.from_encoder_decoder_configs(*sides)
        config.update(IDS)
    else:
        config = AutoConfig.for_model(model_type, **IDS, **T5 if "t5" in model_type else BART)
    torch.manual_seed(seed)
    network = AutoModelForSeq2SeqLM.from_config(config).eval()
    # An output layer that is the embeddings would mostly repeat its input.
    head = network.get_output_embeddings()
    head.weight = torch.nn.Parameter(torch.randn_like(head.weight))
    if model_type == "bart":
        network.generation_config.update(forced_bos_token_id=5, bad_words_ids=[[7]], no_repeat_ngram_size=2)
    keep_plain_settings(network)
    return network


def generated(network, sources, **options):
    found = network.generate(**padded(sources, 0), max_new_tokens=LIMIT, do_sample=False, **options)
    return [ids[: ids.index(1) + 1] if 1 in ids else ids for ids in found[:, 1:].tolist()]


def damaged(ids, rng):
    return [new for old in ids for new in rng.choices([[old], [], [old, 9], [8]], [12, 1, 1, 1])[0]]


@pytest.fixture(scope="module")
def sources():
    rng = random.Random(0)
    return [[*rng.choices(range(2, 24), k=length), 1] for length in (1, 3, 4, 7, 9, 12)]


@pytest.mark.parametrize("model_type", ["t5", "mt5", "umt5", "blenderbot-small", *CACHED])
def test_the_output_is_greedy_searchs(model_type, sources):
    # Many random networks only repeat one token, which would show little.
    networks = (make(model_type, seed) for seed in range(20))
    tried = ((network, generated(network, sources)) for network in networks)
    network, wanted = next(both for both in tried if len({*both[1][3], *both[1][4], *both[1][5]}) > 4)
    rng = random.Random(1)
    drafts = [wanted[0], [], sources[2], *(damaged(ids, rng) for ids in wanted[3:])]
    requests = [Request(source, draft, LIMIT) for source, draft in zip(sources, drafts, strict=True)]
    together = greedy_search(network, requests)
    assert [output.ids for output in together] == wanted
    assert [output.finished for output in together] == [ids[-1] == 1 for ids in wanted]
    [alone] = greedy_search(network, [requests[4]._replace(limit=10)])
    assert alone.ids == wanted[4][:10]
    assert alone.probabilities == pytest.approx(together[4].probabilities[:10], abs=1e-3)


def test_a_right_draft_takes_one_pass(sources):
    network, passes = make("t5"), []
    wanted = generated(network, sources[-1:])[0][:16]
    network.lm_head.register_forward_hook(lambda *_: passes.append(1))
    assert greedy_search(network, [Request(sources[-1], wanted, 16)])[0].ids == wanted
    assert len(passes) == 1 and len(wanted) > 8


def test_beam_search_is_the_librarys(sources):
    network = make("t5")
    found = beam_search(network, [Request(source, [], LIMIT) for source in sources], 3)
    assert [output.ids for output in found] == generated(network, sources, num_beams=3)
    assert all(len(output.ids) == len(output.probabilities) for output in found)


@pytest.mark.parametrize(
    ("output", "rest"),
    [("ab", "cdafgh"), ("abX", "da"), ("abXd", "afgh"), ("abXc", "dafgh"), ("abd", "afgh"), ("abcXa", "fgh")],
)
def test_the_draft_resumes_after_an_edit(output, rest):
    drafter = Drafter("abcdafgh")
    for end in range(1, len(output) + 1):
        drafter.follow(output[:end])
    assert "".join(drafter.propose(6)) == rest
