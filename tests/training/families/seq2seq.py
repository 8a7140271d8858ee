import runpy
from pathlib import Path

import torch

from gec_hub.models.family import Pair
from gec_hub.models.saving import save_parts
from gec_hub.models.seq2seq import Seq2Seq

PRETRAINED = True


def copier(encoder):
    """The folder of a tiny stock T5 that copies the toy sentences, but for exchanging `go` and `goes`."""
    folder = Path(encoder).with_name("copier")
    if not folder.exists():
        texts = runpy.run_path(Path(__file__).parents[1] / "conftest.py")["toy_pairs"]()[71:]
        other = {"go": "goes", "goes": "go"}
        pairs = [Pair(text.split(), [other.get(w, w) for w in text.split()], ()) for text, _ in texts]
        sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "dropout_rate": 0}
        torch.manual_seed(0)
        family = Seq2Seq.create(Seq2Seq.options_class(network=sizes), "en", "word", pairs)
        rows, optimizer = family.encode(pairs), torch.optim.AdamW(family.model.parameters(), 1e-2, fused=True)
        for step in range(180):
            family.model(**family.collate(rows[step % 18 :: 18])).loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        save_parts(family.model.network, family.tokenizer, folder)
    return str(folder)


def recipe(encoder):
    model = {"checkpoint": copier(encoder), "max_length": 20}
    return {"family": "seq2seq", "model": model, "train": {"learning_rate": 6e-3, "steps": 100}}
