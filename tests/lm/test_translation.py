import pytest
from transformers import M2M100Config, M2M100ForConditionalGeneration, NllbTokenizer

from gec_hub.core import InputError
from gec_hub.lm.translation import Translator


def test_a_multilingual_model_is_given_its_language_codes(tmp_path, monkeypatch):
    tokenizer = NllbTokenizer()
    parts = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in parts.items()}
    config = M2M100Config(vocab_size=len(tokenizer), d_model=16, **sizes)
    M2M100ForConditionalGeneration(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    translator = Translator(str(tmp_path), "jpn_Jpan", "fra_Latn")
    assert tokenizer.convert_tokens_to_ids("jpn_Jpan") in translator.tokenizer("a")["input_ids"]
    monkeypatch.setattr(translator.tokenizer, "batch_decode", lambda outputs, **_: outputs[:, 1].tolist())
    assert translator(["a"]) == [tokenizer.convert_tokens_to_ids("fra_Latn")]
    for codes in [(), ("ja", "eng_Latn"), ("jpn_Jpan", "en")]:
        with pytest.raises(InputError, match="codes for both languages"):
            Translator(str(tmp_path), *codes)
