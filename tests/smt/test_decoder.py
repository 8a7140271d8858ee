import math
import random
from collections import defaultdict

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from gec_hub.core import InputError, LimitError
from gec_hub.smt.edit_counts import count_edits
from gec_hub.smt.tuning import first_weights


def derivations(decoder, words):
    """Every way through a sentence, as (target words, operations, the table's features)."""
    table, names = decoder.table, decoder.models["osm"].encoder.symbols.words()
    options = defaultdict(list)
    for source, target, pair in table.entries():
        features = [*table.scores[pair].tolist(), *table.edits[pair].tolist(), 1, len(target.split())]
        operations = [names[symbol] for symbol in table.operations[pair] if symbol >= 0]
        options[source].append((target.split(), operations, np.array(features)))
    for word in words:
        if not any(target == [word] for target, *_ in options[word]):
            scores = [math.log(0.001) if options[word] else 0] * 4
            options[word].append(([word], ["copy"], np.array([*scores, *[0] * 7, 1, 1])))

    def rest(start):
        if start == len(words):
            yield [], [], np.zeros(13)
        for end in range(start + 1, len(words) + 1):
            for head in options.get(" ".join(words[start:end]), ()):
                yield from ([a + b for a, b in zip(head, tail, strict=True)] for tail in rest(end))

    return list(rest(0))


def exhaustive(decoder, words, weights):
    """Each text's best score, with the models run on whole sentences."""
    targets, operations, own = zip(*derivations(decoder, words), strict=True)
    texts, sequences = ([" ".join(each) for each in side] for side in (targets, operations))
    logs = [
        model.score(sequences if name == "osm" else texts).totals for name, model in decoder.models.items()
    ]
    best = defaultdict(lambda: -math.inf)
    for text, score in zip(texts, np.column_stack([own, *logs]) @ weights, strict=True):
        best[text] = max(best[text], score)
    return best


@pytest.mark.parametrize("seed", range(4))
def test_a_wide_beam_finds_the_n_best_of_exhaustive_search(parts, make_pairs, seed):
    decoder, rng = parts.decoder(2000, 1000), random.Random(seed)
    weights = np.array([rng.uniform(-0.5, 1) for _ in decoder.features])
    sentences = [source.split() for source, _ in make_pairs(4, 10 + seed)]
    sentences += [rng.choices([*decoder.table.words[3:], "zebra"], k=size) for size in range(6)]
    sentences.append(["cats", "likes", "zebra", "dog", "see", "cat"])
    lists = list(decoder.nbest(sentences, dict(zip(decoder.features, weights, strict=True)), 15))
    assert max(map(len, lists)) == 15
    for words, found in zip(sentences, lists, strict=True):
        truth = exhaustive(decoder, words, weights)
        texts, scores = [" ".join(each.pieces) for each in found], [each.features @ weights for each in found]
        assert len(set(texts)) == len(texts)
        assert scores == pytest.approx(sorted(truth.values(), reverse=True)[:15], abs=1e-3)
        assert scores == pytest.approx([truth[text] for text in texts], abs=1e-3)


def test_batches_and_list_sizes_change_nothing_and_any_beam_gets_through(parts, make_pairs):
    sentences = [source.split() for source, _ in make_pairs(20, 20)] + [["unseen", "words"], []]
    for beam in (1, 50):
        decoder = parts.decoder(beam, 2)
        weights = first_weights(decoder.features)
        together = [found[0].pieces for found in decoder.nbest(sentences, weights, 5)]
        assert together == [next(decoder.nbest([words], weights))[0].pieces for words in sentences]
        assert together[-2:] == sentences[-2:]


def test_every_word_can_be_copied(parts, make_pairs):
    decoder = parts.decoder(50, 2)
    weights = first_weights(decoder.features) | {"word_distance": -1000}
    sentences = [source.split() for source, _ in make_pairs(20, 21, rate=1)]
    assert [found[0].pieces for found in decoder.nbest(sentences, weights)] == sentences


def test_limits(parts):
    decoder = parts.decoder(5, 5)
    with pytest.raises(LimitError, match="split it"):
        next(decoder.nbest([["a"] * 5001], first_weights(decoder.features)))
    with pytest.raises(InputError, match="beam"):
        parts.decoder(0, 5)


def test_edit_counts_are_those_of_a_shortest_script():
    words, rng = ["<unk>", "a", "the", "cat", "cats", "c@@", "猫"], random.Random(0)
    phrases = [rng.choices(range(1, 7), k=rng.randint(1, 3)) for _ in range(200)]
    rows = np.array([phrase + [0] * (3 - len(phrase)) for phrase in phrases])
    counts = count_edits(words, rows, rows, np.arange(100), np.arange(100, 200)).astype(int)
    for source, target, row in zip(phrases[:100], phrases[100:], counts, strict=True):
        texts = ["".join(f"{words[word]} " for word in side).replace("@@ ", "") for side in (source, target)]
        assert row[0] == row[1:4].sum() == Levenshtein.distance(source, target)
        assert row[4:].sum() == Levenshtein.distance(*texts)
        assert (row[3] - row[2], row[6] - row[5]) == (
            len(target) - len(source),
            len(texts[1]) - len(texts[0]),
        )
