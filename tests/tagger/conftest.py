import string

import pytest
import torch
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from gec_hub.models.tagger.english import English
from gec_hub.models.tagger.tags import TagSet


@pytest.fixture(scope="session")
def tag_set():
    return TagSet(English.from_assets({}), ["on", "are", "."], ["the", "to", ",", "'s"])


@pytest.fixture(scope="session")
def masked_lm(tmp_path_factory):
    """A tiny checkpoint with a masked-LM head."""
    folder = tmp_path_factory.mktemp("masked-lm")
    words = "she we go goes home to the school likes like music . ,"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words.split(), *string.ascii_lowercase]
    pieces += [f"##{letter}" for letter in string.ascii_lowercase]
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    torch.manual_seed(0)
    model = BertForMaskedLM(BertConfig(vocab_size=len(pieces), hidden_dropout_prob=0.0, **sizes))
    torch.nn.init.normal_(model.get_output_embeddings().bias)
    model.save_pretrained(folder)
    return folder
