import random

import pytest


@pytest.fixture(scope="session")
def make_corpus():
    """Seeded lines over a Zipfian vocabulary, with short and long words, and some blank lines."""

    def make(seed, lines=300, vocabulary=60):
        rng = random.Random(seed)
        words = [f"w{index}" + "é字x" * (index % 4) for index in range(vocabulary)]
        weights = [1 / (rank + 1) ** 1.3 for rank in range(vocabulary)]
        return [" ".join(rng.choices(words, weights, k=rng.randrange(12))) for _ in range(lines)]

    return make
