"""Tiny random models that read characters, and a way to run the real ones."""

import json
import os
import string
import subprocess
import sys

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase, *string.digits, *".,'"]
PIECES += [f"##{piece}" for piece in PIECES[5:]]
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.3}


def _tokenizer():
    backend = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(PIECES)}, unk_token="[UNK]"))
    backend.normalizer, backend.pre_tokenizer = (
        normalizers.BertNormalizer(),
        pre_tokenizers.BertPreTokenizer(),
    )
    backend.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    specials = {f"{name.strip('[]').lower()}_token": name for name in PIECES[:5]}
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, **specials)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folders of a causal model, a masked one and a quality estimator."""
    torch.manual_seed(0)
    sizes = {"vocab_size": len(PIECES), **SIZES}
    bert = transformers.BertConfig(intermediate_size=16, num_labels=1, **sizes)
    made = {
        "causal": transformers.GPT2LMHeadModel(
            transformers.GPT2Config(bos_token_id=2, eos_token_id=3, **sizes)
        ),
        "masked": transformers.BertForMaskedLM(bert),
        "estimator": transformers.BertForSequenceClassification(bert),
    }
    folders = {name: str(tmp_path_factory.mktemp(name)) for name in made}
    for name, model in made.items():
        model.save_pretrained(folders[name])
        _tokenizer().save_pretrained(folders[name])
    return folders


@pytest.fixture
def score_with_hub(users_environment, write):
    """Each sentence's figures from `gec-hub score`, in a process that may download the real models."""
    if not os.environ.get("GEC_HUB_TEST_HUB"):
        pytest.skip("downloads models: set GEC_HUB_TEST_HUB=1")

    def run(metric, hypotheses, *arguments):
        path = write("hypotheses.txt", "\n".join(hypotheses) + "\n")
        command = ["-m", "gec_hub", "score", path, "--metric", metric, "--sentences", "--json", *arguments]
        done = subprocess.run(
            [sys.executable, *command], env=users_environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["scores"][metric]["sentences"]

    return run
