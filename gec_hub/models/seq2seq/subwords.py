"""Text to subwords and back, and a byte-pair encoding for a model that starts from scratch."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from transformers import PreTrainedTokenizerFast

UNKNOWN = "\ufffd"
"""Stands in decoded text for what the tokenizer has no token for."""

_SPECIAL = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>", "mask_token": "<mask>"}
_HAN = re.compile("[\u3400-\u9fff]")


def learn_bpe(texts: Sequence[str], merges: int, language: str) -> Any:
    """With no merges, the tokens are characters. Chinese characters are never merged.

    A character that occurs once is left unknown, so that the model learns to copy unknown ones.
    """
    backend = Tokenizer(models.BPE(unk_token="<unk>"))
    backend.normalizer, backend.decoder = normalizers.NFKC(), decoders.Metaspace()
    backend.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Metaspace(), pre_tokenizers.Punctuation()]
    )
    texts = [backend.normalizer.normalize_str(text) for text in texts]
    counts = Counter(char for text in texts for char in text)
    alphabet = sorted({char for char, count in counts.items() if count > 1} - {" "} | {"▁"})
    hidden = {ord(c): " " for c in counts if counts[c] == 1 or (language == "zh" and _HAN.match(c))}
    trainer = trainers.BpeTrainer(
        vocab_size=len(_SPECIAL) + len(alphabet) + merges,
        min_frequency=2,
        special_tokens=list(_SPECIAL.values()),
        initial_alphabet=alphabet,
        show_progress=False,
    )
    backend.train_from_iterator((text.translate(hidden) for text in texts), trainer)
    backend.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 1)])
    return PreTrainedTokenizerFast(tokenizer_object=backend, **_SPECIAL)


class Subwords:
    """A tokenizer in which a user's text stays text, whatever special token it spells."""

    def __init__(self, tokenizer: Any):
        self.tokenizer = tokenizer
        self.special = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}

    def encode(self, texts: Sequence[str], target: bool = False) -> list[list[int]]:
        if not texts:
            return []
        given = {"text_target" if target else "text": list(texts)}
        options = {"split_special_tokens": True, "return_attention_mask": False, "verbose": False}
        return self.tokenizer(**given, **options)["input_ids"]

    def decode(self, ids: Sequence[int]) -> str:
        """T5's output layer has more rows than its tokenizer has tokens. The spare ones read as unknown."""
        size, unknown = len(self.tokenizer), self.tokenizer.unk_token_id
        kept = [token if token < size else unknown for token in ids if token not in self.special]
        text: str = self.tokenizer.decode(kept, clean_up_tokenization_spaces=False)
        return text if unknown is None else text.replace(self.tokenizer.unk_token, UNKNOWN)
