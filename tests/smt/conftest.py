import random

import pytest

from gec_hub.lm import Encoder, NgramModel
from gec_hub.smt.extraction import train_table
from gec_hub.smt.folder import Parts

NOUNS = ["cat", "dog", "bird", "teacher", "student", "farmer", "doctor", "horse"]
VERBS = ["see", "like", "help", "follow", "call", "find"]


def _pair(rng, rate):
    """A sentence of a small grammar, with faults of agreement and missing articles, and without."""
    plural, verb = rng.random() < 0.5, rng.choice(VERBS)
    forms = [verb + "s", verb]
    opening = ["The", rng.choice(NOUNS) + "s" * plural]
    ending = [rng.choice(NOUNS), *rng.choice([[], ["today"], ["every", "day"]]), "."]
    wrong = [*opening, forms[plural ^ (rng.random() < rate)], *["a"] * (rng.random() >= rate), *ending]
    return " ".join(wrong), " ".join([*opening, forms[plural], "a", *ending])


@pytest.fixture(scope="session")
def make_pairs():
    def make(count, seed, rate=0.3):
        rng = random.Random(seed)
        return [_pair(rng, rate) for _ in range(count)]

    return make


@pytest.fixture(scope="session")
def parts(make_pairs, tmp_path_factory):
    """An extracted table with all four models."""
    folder = tmp_path_factory.mktemp("parts")
    sources, targets = zip(*make_pairs(300, 0), strict=True)
    train_table(sources, targets, 3, folder)
    classes = {word: f"c{len(word) % 3}" for line in targets for word in line.split()}
    NgramModel.build(targets[:150], folder / "lm", 3)
    NgramModel.build(targets[150:], folder / "extra_lm", 2)
    NgramModel.build(targets, folder / "class_lm", 9, Encoder(classes=classes))
    return Parts(folder, folder, {name: folder / name for name in ("lm", "extra_lm", "class_lm")})
