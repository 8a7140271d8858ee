"""The BiLSTM's word vocabulary, as a stock tokenizer, and its first word vectors."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

from gec_hub.checkpoints.loading import from_hub, load_model
from gec_hub.core import InputError
from gec_hub.models.bilstm.model import EMBEDDING_SCALE, PAD, UNKNOWN
from gec_hub.models.splitter import Splitter
from gec_hub.models.windows import WordWindows

_SPECIAL = {"[PAD]": PAD, "[UNK]": UNKNOWN}


def frequent(counts: Mapping[str, int], min_count: int) -> list[str]:
    return sorted((key for key, n in counts.items() if n >= min_count), key=lambda key: (-counts[key], key))


def word_tokenizer(counts: Mapping[str, int], min_count: int, max_words: int) -> Any:
    """Words are lower-cased and digits made 0: the character LSTM sees what that hides."""
    normalizer = normalizers.Sequence([normalizers.Lowercase(), normalizers.Replace(Regex(r"\d"), "0")])
    folded: Counter[str] = Counter()
    for word, count in counts.items():
        folded[normalizer.normalize_str(word)] += count
    words = frequent(folded, min_count)[:max_words]
    vocabulary = _SPECIAL | {word: index for index, word in enumerate(words, len(_SPECIAL))}
    backend = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    backend.normalizer, backend.pre_tokenizer = normalizer, pre_tokenizers.WhitespaceSplit()
    return PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="[PAD]", unk_token="[UNK]")


def word_vectors(words: Sequence[str], encoder: str, language: str, size: int) -> torch.Tensor:
    """Each word's mean subword embedding in a Hub encoder, reduced to its first principal components."""
    table = load_model(AutoModel, encoder).get_input_embeddings().weight.detach().float()
    if table.shape[1] < size:
        raise InputError(f"{encoder} has embeddings of {table.shape[1]} dimensions; lower model.word_size")
    pieces = WordWindows(Splitter.of(from_hub(AutoTokenizer, encoder)), 64, language).pieces
    vectors = torch.stack([table[pieces(word)].mean(0) for word in words])
    vectors = torch.nn.functional.normalize(vectors - vectors.mean(0))
    reduced = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -size:]
    return reduced * (3 * EMBEDDING_SCALE / reduced.std())
