import math
import random
from itertools import combinations

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import ortho_group

from gec_hub.lm.vocabulary import Vocabulary
from gec_hub.smt.alignment import align
from gec_hub.smt.embeddings import Embeddings
from gec_hub.smt.extraction import extract, units
from gec_hub.smt.induction import induce, nearest
from gec_hub.smt.mapping import map_spaces, unit
from gec_hub.smt.phrases import line_offsets


def encode(pairs):
    vocabulary = Vocabulary()
    corpora = tuple(vocabulary.encode(side, grow=True) for side in zip(*pairs, strict=True))
    return vocabulary.words(), corpora


def test_alignment_finds_changed_missing_swapped_and_rare_words(make_pairs):
    cases = {
        ("The cat see dog today .", "The cat sees a dog today ."): [0, 1, 2, 4, 5, 6],
        ("The zebra okapi sees a dog .", "The okapi zebra sees a dog ."): [0, 2, 1, 3, 4, 5, 6],
    }
    _, corpora = encode([*cases, *make_pairs(400, 1)])
    links, offsets = align(*corpora), np.stack([line_offsets(side) for side in corpora], axis=1)
    for number, expected in enumerate(cases.values()):
        found = set(map(tuple, (links - offsets[number]).tolist()))
        found = {(i, j) for i, j in found if 0 <= i < len(expected)}
        # The missing article may hang on a neighbour.
        assert set(enumerate(expected)) <= found <= {*enumerate(expected), (2, 3), (3, 3)}


def test_units_are_the_finest_cut_that_no_link_crosses():
    rng = random.Random(0)
    for _ in range(200):
        links = sorted({(rng.randrange(6), rng.randrange(6)) for _ in range(rng.randint(0, 5))} | {(6, 6)})
        cuts = set(map(tuple, units(np.array(links)).tolist()))
        free = {(a, b) for a in range(8) for b in range(8) if all((i < a) == (j < b) for i, j in links)}
        assert {(0, 0), (7, 7)} <= cuts <= free
        assert len({sum(i < a for i, _ in links) for a, _ in cuts}) == len(
            {sum(i < a for i, _ in links) for a, _ in free}
        )


def test_extraction_by_hand(tmp_path):
    words, corpora = encode([("he go home", "he goes home"), ("we go to home", "we go home")])
    links = np.array([(0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (7, 6), (8, 7)])
    table = extract(words, corpora, links, 2, tmp_path / "osm")
    found = {(source, target): pair for source, target, pair in table.entries()}
    assert set(found) == {
        *((word, word) for word in ("he", "go", "home", "we")),
        ("go", "goes"),
        ("he go", "he goes"),
        ("go home", "goes home"),
        ("go to", "go"),
        ("to home", "home"),
    }
    assert np.exp(table.scores[found["go", "goes"]]) == pytest.approx([1 / 2, 1, 1 / 2, 1], abs=0.01)
    assert np.exp(table.scores[found["to home", "home"]]) == pytest.approx([1, 1 / 3, 1, 1], abs=0.01)
    assert table.edits[found["to home", "home"]].tolist() == [1, 0, 1, 0, 0, 3, 0]
    operations = {pair: table.operations[index].tolist() for pair, index in found.items()}
    assert operations["go home", "goes home"] == [operations["go", "goes"][0], operations["home", "home"][0]]
    assert operations["he", "he"] == operations["we", "we"] != operations["home", "home"]


@pytest.mark.parametrize("seeded", [True, False])
def test_mapping_undoes_a_rotation_and_a_shuffle(seeded):
    rng = np.random.default_rng(0)
    source, order = rng.normal(size=(120, 12)) * np.linspace(1, 3, 12), rng.permutation(120)
    target = (source @ ortho_group.rvs(12, random_state=0) + 0.02 * rng.normal(size=source.shape))[order]
    identical = (order[:20], np.arange(20)) if seeded else None
    x, z = map_spaces(source, target, (120, 120), identical, 0)
    assert (z @ x.T).argmax(axis=1).tolist() == order.tolist()


@pytest.mark.parametrize(("size", "count"), [(203, 5), (7, 100), (64, 8)])
def test_neighbours_are_exact(size, count):
    queries, vectors = np.split(np.random.default_rng(size).normal(size=(150 + size, 6)), [150])
    expected = (-queries @ vectors.T).argsort(axis=1)[:, :count]
    assert np.array_equal(np.sort(nearest(queries, vectors, count).rows), np.sort(expected))


def test_an_induced_table_follows_the_papers_formulas():
    rng, words = np.random.default_rng(0), ["<unk>", "<s>", "</s>", *"abcdef"]
    phrases = np.array([*((word, 0) for word in range(3, 9)), *combinations(range(3, 9), 2)])
    x, z = unit(rng.normal(size=(42, 5))).reshape(2, 21, 5)
    table, temperature = induce(words, Embeddings(phrases, x), Embeddings(phrases, z), 100, 3)

    def logs(cosines, at=temperature):
        return cosines / at - logsumexp(cosines / at, axis=1, keepdims=True)

    def likelihood(at):
        return sum(logs(c, at)[c.argmax(axis=0), range(21)].sum() for c in (x @ z.T, z @ x.T))

    def lexical(cosines, given, made):
        by_word = logs(cosines[:6, :6])
        return sum(max(math.log(0.001), *(by_word[e - 3, f - 3] for e in given if e)) for f in made if f)

    assert likelihood(temperature) > max(likelihood(0.9 * temperature), likelihood(1.1 * temperature))
    index = {" ".join(words[word] for word in row if word): number for number, row in enumerate(phrases)}
    assert len(table.scores) == 21 * 21
    forward, backward = logs(x @ z.T), logs(z @ x.T)
    for source, target, pair in table.entries():
        e, f = index[source], index[target]
        expected = [forward[e, f], backward[f, e]]
        expected += [lexical(x @ z.T, phrases[e], phrases[f]), lexical(z @ x.T, phrases[f], phrases[e])]
        assert table.scores[pair].tolist() == pytest.approx(expected, rel=2e-3, abs=2e-3)


def test_a_word_gets_its_other_forms_although_they_are_far_away():
    words = ["<unk>", "<s>", "</s>", "use", "using", "user-friendly", "up", "employ"]
    angles = np.array([0, 1.5, 1.4, 1.3, 0.2])
    side = Embeddings(np.arange(3, 8)[:, None], np.column_stack([np.cos(angles), np.sin(angles)]))
    for relatives, expected in [(0, ["use"]), (2, ["employ", "use", "using"])]:
        table, _ = induce(words, side, side, 1, relatives)
        assert sorted(target for source, target, _ in table.entries() if source == "use") == expected
