import runpy
from pathlib import Path

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from gec_hub.models.decoder_only import DecoderOnly, DecoderOnlyConfig, DecoderOnlyModel
from gec_hub.models.family import Pair
from gec_hub.models.saving import save_parts

PRETRAINED = True
TEMPLATE = (
    "{% for message in messages %}<{{ message.role }}>{{ message.content }}<end>{% endfor %}"
    "{{ '<assistant>' if add_generation_prompt }}"
)


def copier(encoder):
    """The folder of a tiny stock Llama that copies the toy sentences, but for exchanging `go` and `goes`."""
    folder = Path(encoder).with_name("chat")
    if not folder.exists():
        texts = runpy.run_path(Path(__file__).parents[1] / "conftest.py")["toy_pairs"]()[71:]
        other = {"go": "goes", "goes": "go"}
        pairs = [Pair(text.split(), [other.get(w, w) for w in text.split()], ()) for text, _ in texts]
        special = ["<end>", "<unk>", "<user>", "<assistant>"]
        words = [*special, *sorted({word for pair in pairs for word in pair.source})]
        backend = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>"))
        backend.pre_tokenizer = pre_tokenizers.Whitespace()
        backend.add_special_tokens(special)
        tokenizer = PreTrainedTokenizerFast(
            tokenizer_object=backend, eos_token="<end>", unk_token="<unk>", chat_template=TEMPLATE
        )
        sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
        torch.manual_seed(0)
        config = LlamaConfig(vocab_size=len(words), eos_token_id=0, tie_word_embeddings=True, **sizes)
        family = DecoderOnly(
            DecoderOnlyModel.around(DecoderOnlyConfig(), LlamaForCausalLM(config)), tokenizer
        )
        rows, optimizer = family.encode(pairs), torch.optim.AdamW(family.model.parameters(), 1e-2, fused=True)
        for step in range(220):
            family.model(**family.collate(rows[step % 18 :: 18])).loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        save_parts(family.model.network, tokenizer, folder)
    return str(folder)


def recipe(encoder):
    model = {"checkpoint": copier(encoder), "prompt": "", "max_length": 20}
    return {"family": "decoder-only", "model": model, "train": {"learning_rate": 4e-3, "steps": 100}}
