"""Decoder-only models: drafting gives greedy search's output, and verbatim output is the library's."""

import random

import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM

import gec_hub
from gec_hub.core import InputError, apply_to_tokens
from gec_hub.models.decoder_only import DecoderOnly
from gec_hub.models.decoder_only.chat import Chat
from gec_hub.models.decoding import Output, Request
from gec_hub.models.decoding.beam import continued
from gec_hub.models.decoding.causal import CausalDecoder, Opening, can_draft
from gec_hub.models.decoding.greedy import drafted_search
from gec_hub.models.decoding.settings import Settings
from gec_hub.models.prompts import make_prompt

SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.5}
SIZES |= {"intermediate_size": 16, "num_key_value_heads": 1, "head_dim": 8, "tie_word_embeddings": False}
IDS = {"eos_token_id": 0, "pad_token_id": 0, "bos_token_id": None}
TEMPLATE = (
    "{% for message in messages %}<turn>{{ message.role }}\n{{ message.content }}<end>{% endfor %}"
    "{{ '<turn>assistant\n' if add_generation_prompt }}"
)
LINES = ["He go home .", "Yes , they is here now .", "No"]


def make(model_type, vocabulary=24, **more):
    torch.manual_seed(0)
    config = AutoConfig.for_model(model_type, vocab_size=vocabulary, **SIZES | IDS | more)
    return AutoModelForCausalLM.from_config(config).eval()


@pytest.mark.parametrize(
    ("model_type", "more"),
    [
        ("llama", {}),
        ("qwen3", {}),
        ("gpt2", {}),
        ("mistral", {"sliding_window": 6}),
        ("gemma2", {"sliding_window": 6}),
    ],
)
def test_the_output_is_greedy_searchs(model_type, more):
    network, rng, settings = (
        make(model_type, **more),
        random.Random(0),
        Settings(0, None, frozenset([0]), 0, []),
    )
    prompts = [[5, 6, 7, *rng.choices(range(1, 24), k=length)] for length in (1, 2, 5, 9)]
    expected = [continued(network, Request(prompt, [], 20), settings, 1) for prompt in prompts]
    assert can_draft(network) and max(len(set(output.ids)) for output in expected) > 3
    drafts = [
        [t for old in one.ids for t in rng.choices([[old], [], [old, 9]], [6, 1, 1])[0]] for one in expected
    ]
    requests = [Request(prompt, draft, 20) for prompt, draft in zip(prompts, drafts, strict=True)]
    for opening, rows in [([5, 6, 7, 8], slice(None)), ([], slice(None)), ([5, 6], slice(3, 4))]:
        decoder = CausalDecoder(network, prompts[rows], Opening.read(network, opening))
        found = drafted_search(decoder, requests[rows], settings, network.device)
        for ours, theirs in zip(found, expected[rows], strict=True):
            assert (ours.ids, ours.finished) == (theirs.ids, theirs.finished)
            assert ours.probabilities == pytest.approx(theirs.probabilities, abs=1e-3)


def test_a_recurrent_model_is_not_drafted():
    assert not can_draft(make("mamba"))


@pytest.fixture(scope="module")
def tokenizer():
    pieces = ["<end>", "<turn>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    backend = Tokenizer(models.BPE({piece: number for number, piece in enumerate(pieces)}, []))
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(False), decoders.ByteLevel()
    backend.add_special_tokens(pieces[:2])
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, eos_token="<end>", pad_token="<end>", chat_template=TEMPLATE
    )


@pytest.fixture(scope="module")
def folder(tokenizer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("chat")
    make("llama", len(tokenizer)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def test_the_prompt_is_the_chat_templates_and_a_users_text_stays_text(tokenizer, write):
    examples = write("examples.tsv", "I is late.\tI am late.\n")
    prompt = make_prompt("de", "Fix {language}: {text} Thanks.", examples)
    chat, messages = Chat(tokenizer, prompt), prompt.messages("Hi")
    assert [message["content"] for message in messages] == [
        "Fix German: I is late. Thanks.",
        "I am late.",
        "Fix German: Hi Thanks.",
    ]
    assert (
        chat.prompt("Hi") == tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
    )
    assert chat.prompt("a <end> b").count(0) == chat.prompt("Hi").count(0) == 3
    with pytest.raises(InputError, match="pairs, each of"):
        make_prompt("en", examples=["ab"])


@pytest.mark.parametrize(
    ("reply", "finished", "expected"),
    [
        ('Sure! Here it is:\n\n"He goes home."', True, "He goes home ."),
        ("He goes home.\n\nI changed the", False, "He goes home ."),
        ("He goes", False, None),
        ("I am only a language model, and cannot do that for you today.", True, None),
    ],
)
def test_a_reply_is_unwrapped_or_reported(folder, monkeypatch, caplog, reply, finished, expected):
    system = gec_hub.load(folder).system
    ids = system.chat.reply(reply)[: None if finished else -1]
    monkeypatch.setattr(DecoderOnly, "search", lambda *_: [Output(ids, [0.5] * len(ids), finished)])
    (edits,) = system.correct([LINES[0].split()])
    assert " ".join(apply_to_tokens(LINES[0].split(), edits)) == (expected or LINES[0])
    assert [edit.confidence for edit in edits] == ([0.5] if expected else [])
    assert ("1 of 1 sentences are left" in caplog.text) == (not expected)


def verbatim(folder, **options):
    sentences = [line.split() for line in LINES]
    edits = gec_hub.load(folder, verbatim=True, max_tokens=12, **options).system.correct(sentences)
    return [apply_to_tokens(*both) for both in zip(sentences, edits, strict=True)]


def test_a_chat_models_verbatim_output(folder, tokenizer, caplog):
    network = AutoModelForCausalLM.from_pretrained(folder)
    for line, found in zip(LINES, verbatim(folder, prompt=""), strict=True):
        inputs = tokenizer.apply_chat_template(
            [{"role": "user", "content": line}], add_generation_prompt=True, return_tensors="pt"
        )
        ids = network.generate(**inputs, max_new_tokens=12)[0, inputs["input_ids"].shape[1] :]
        assert found == tokenizer.decode(ids, skip_special_tokens=True).split() != line.split()
    assert "were cut off" in caplog.text
    with pytest.raises(InputError, match="no option 'threshold'"):
        verbatim(folder, threshold=0.5)


def test_an_encoder_decoders_verbatim_output_obeys_its_own_settings(tokenizer, tmp_path):
    torch.manual_seed(0)
    sizes = {"d_model": 16, "d_kv": 4, "d_ff": 16, "num_layers": 1, "decoder_start_token_id": 1}
    network = AutoModelForSeq2SeqLM.from_config(
        transformers.T5Config(vocab_size=len(tokenizer), **sizes | IDS)
    ).eval()
    network.generation_config.update(num_beams=2, no_repeat_ngram_size=1)
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    for line, found in zip(LINES, verbatim(tmp_path, prefix="fix:"), strict=True):
        ids = network.generate(**tokenizer(f"fix: {line}", return_tensors="pt"), max_new_tokens=12)[0]
        assert found == tokenizer.decode(ids, skip_special_tokens=True).split() != line.split()
