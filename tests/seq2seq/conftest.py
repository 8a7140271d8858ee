import pytest
import torch
import transformers

from gec_hub.models.family import Pair
from gec_hub.models.seq2seq.subwords import learn_bpe
from gec_hub.text import diff

TYPOS = [
    ("機会を動かす。", "機械を動かす。"),
    ("本をを読む。", "本を読む。"),
    ("学校に行く。", "学校に行く。"),
    ("猫が走た。", "猫が走った。"),
]


@pytest.fixture(scope="session")
def typos():
    return TYPOS


@pytest.fixture(scope="session")
def pairs():
    return [Pair(list(a), list(b), diff(list(a), list(b))) for a, b in TYPOS]


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    """A random T5 like Flan-T5 and the paper's: its output layer is not its embeddings, and is not scaled."""
    from gec_hub.models.seq2seq.conditions import CONDITIONS

    folder = tmp_path_factory.mktemp("t5")
    texts = [CONDITIONS["6"].source(a) + CONDITIONS["6"].target(b) for a, b in TYPOS] * 2
    tokenizer = learn_bpe(texts, 12, "ja")
    sizes = {"d_model": 32, "d_kv": 8, "num_heads": 4, "d_ff": 32, "num_layers": 1, "dropout_rate": 0}
    config = transformers.T5Config(
        vocab_size=len(tokenizer) + 3,
        decoder_start_token_id=0,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        **sizes,
    )
    torch.manual_seed(0)
    model = transformers.T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight) / 8)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
