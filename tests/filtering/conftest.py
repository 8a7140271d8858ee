import random

import pytest

from gec_hub.lm import Encoder, NgramModel


@pytest.fixture(scope="session")
def pairs():
    """Distinct English-Japanese pairs of many lengths that pass the paper's rules."""
    rng, words = random.Random(0), ["the", "cat", "saw", "a", "dog"]
    return [
        (
            " ".join(rng.choices(words, k=rng.randint(2, 12))) + f" {number} .",
            "".join(rng.choices("猫が犬を見た", [6, 5, 4, 3, 2, 1], k=rng.randint(3, 20))) + "。",
        )
        for number in range(120)
    ]


@pytest.fixture(scope="session")
def models(pairs, tmp_path_factory):
    """The folders of an English and a Japanese model."""
    folder = tmp_path_factory.mktemp("models")
    NgramModel.build([en for en, _ in pairs[:40]], folder / "en", 3)
    NgramModel.build([ja for _, ja in pairs[:40]], folder / "ja", 3, Encoder("char"))
    return folder / "en", folder / "ja"
