import random

import torch

from gec_hub.models.family import Pair
from gec_hub.models.seq2seq import building
from gec_hub.models.seq2seq.family import Seq2Seq, Seq2SeqOptions


def test_a_new_t5_soon_learns_to_copy(monkeypatch):
    rng, characters = random.Random(0), [chr(0x4E00 + number) for number in range(200)]
    pairs = [Pair(text, text, []) for text in (rng.sample(characters, 10) for _ in range(1600))]
    sizes = {"d_model": 64, "d_kv": 16, "d_ff": 64, "num_layers": 1, "dropout_rate": 0}

    def final_loss():
        torch.manual_seed(0)
        family = Seq2Seq.create(Seq2SeqOptions(merges=0, network=sizes), "zh", "char", pairs)
        rows, optimizer = family.encode(pairs), torch.optim.AdamW(family.model.parameters(), 4e-3)
        for step in range(100):
            loss = family.model(**family.collate(rows[step::100])).loss
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        return loss.item()

    prepared = final_loss()
    monkeypatch.setattr(building, "prepare_to_copy", lambda model: None)
    assert prepared < final_loss() / 2
