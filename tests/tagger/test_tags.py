"""Labels and decoding, with a perfect model in between."""

import numpy as np
import pytest

from gec_hub.core import Edit, apply_to_tokens
from gec_hub.models.tagger.decode import Reading, choose, is_wrong, read_sites
from gec_hub.models.tagger.english import English, word_assets
from gec_hub.models.tagger.inputs import ATTACHED
from gec_hub.models.tagger.labels import label
from gec_hub.models.tagger.spec import THRESHOLDS
from gec_hub.models.tagger.tags import DELETE, FIRST_INSERTION, FLAG, KEEP, Grammar, TagSet
from gec_hub.noise import Noiser
from gec_hub.noise.english.grammar import WORD_CLASSES
from gec_hub.text import diff

HALF = THRESHOLDS | {"threshold": 0.5}


@pytest.fixture(scope="module")
def english():
    return English.from_assets(word_assets(WORD_CLASSES))


def perfect_pass(tag_set, tokens, edits):
    """Tags that write the same text share the probability, so none of them reaches the threshold alone."""
    labels = label(tag_set, tokens, edits)
    token = np.zeros((len(tokens), tag_set.first_word + len(tag_set.replacements)))
    for row, tags in zip(token, labels.tokens, strict=True):
        row[list(tags)] = 0.9 / len(tags)
    gap = np.eye(FIRST_INSERTION + len(tag_set.insertions))[labels.gaps]
    return choose(tag_set, tokens, read_sites(tag_set, tokens, 0, token, gap).proposals, HALF)


@pytest.mark.parametrize(
    ("source", "target", "types"),
    [
        ("We buyed two mouse .", "We bought two mice .", ["R:VERB:TENSE|R:VERB:FORM", "R:NOUN:NUM"]),
        ("They is here .", "They are here .", ["R:VERB:SVA"]),
        ("It depends of you .", "It depends on you .", ["R:PREP"]),
        ("I enjoy to swim .", "I enjoy swimming .", ["U:PREP", "R:VERB:FORM"]),
        ("Dog barks .", "The dog barks .", ["M:DET"]),
        ("London is big .", "The London is big .", ["M:DET"]),
        ("The life is good .", "Life is good .", ["U:DET"]),
        ("However it rains .", "However , it rains .", ["M:PUNCT"]),
        ("The girls hat .", "The girl 's hat .", ["R:NOUN:POSS"]),
        ("Then i ran quick .", "Then I ran quickly .", ["R:ORTH", "R:MORPH"]),
        ("Thanks alot , every one .", "Thanks a lot , everyone .", ["R:ORTH|R:SPELL", "R:ORTH"]),
        ("Recieve it .", "Receive it .", ["R:SPELL"]),
        (
            "He maked a well known film .",
            "He made a well-known film .",
            ["R:VERB:TENSE|R:VERB:FORM", "R:ORTH"],
        ),
    ],
)
def test_one_pass_makes_the_correction(tag_set, source, target, types):
    edits = perfect_pass(tag_set, source.split(), diff(source.split(), target.split()))
    assert " ".join(apply_to_tokens(source.split(), edits)) == target
    assert all(edit.type in kinds.split("|") for edit, kinds in zip(edits, types, strict=True))


def test_a_first_word_that_changes_gives_up_its_capital_too(tag_set):
    proposals = [Edit(0, 0, "The", confidence=0.9), Edit(0, 1, "Dogs", confidence=0.9)]
    assert apply_to_tokens(["Dog", "bark"], choose(tag_set, ["Dog", "bark"], proposals, HALF))[:2] == [
        "The",
        "dogs",
    ]


def test_a_swap_moves_the_capital(tag_set):
    tokens = ["Always", "we", "walk"]
    assert apply_to_tokens(tokens, perfect_pass(tag_set, tokens, [Edit(0, 2, "We always")])) == [
        "We",
        "always",
        "walk",
    ]


def test_an_edit_that_tags_can_only_half_make_is_flagged_whole(tag_set):
    tokens = ["It", "went", "up", "."]
    assert label(tag_set, tokens, [Edit(1, 3, "increased")]).tokens == [(KEEP,), (FLAG,), (FLAG,), (KEEP,)]
    assert label(tag_set, tokens, [Edit(1, 2, None), Edit(3, 3, "sharply")]).gaps[3] == FLAG
    assert label(tag_set, tokens, [Edit(2, 3, "")]).tokens[2] == (DELETE,)


def test_most_synthetic_errors_can_be_tagged(tag_set):
    text = "The children have quickly bought books about the history of music , and she likes them ."
    clean = text.split()
    words = ["the", "of", "about", ",", "and", "have", "she", "them", "."]
    full, noiser = TagSet(tag_set.grammar, words, words), Noiser(clean=0, rate=0.05)
    noised = [noiser.corrupt(clean, key) for key in range(200)]
    mended = sum(
        apply_to_tokens(tokens, perfect_pass(full, tokens, edits)) == clean for tokens, edits in noised
    )
    assert mended >= 170


def test_a_doubtful_edit_waits_for_its_likelier_neighbour(tag_set):
    tokens = ["I", "read", "a", "books", "of", "it", "and", "it", "end"]
    delete, singular = Edit(2, 3, "", confidence=0.45), Edit(3, 4, "book", confidence=0.5)
    far = Edit(8, 9, "ends", confidence=0.4)
    assert choose(tag_set, tokens, [delete, singular, far], HALF | {"threshold": 0.3}) == [singular, far]


def test_overlapping_edits_and_emptying_the_sentence_are_refused():
    plain, swap = TagSet(Grammar(), [], []), Edit(0, 2, "b a", confidence=0.9)
    inside = [Edit(1, 1, "x", confidence=0.8), Edit(1, 2, "", confidence=0.8)]
    assert choose(plain, ["a", "b"], [swap, *inside], HALF) == [swap]
    assert choose(plain, ["a"], [Edit(0, 1, "", confidence=1.0)], HALF) == []


def test_the_encoder_reads_text_as_it_is_written(tag_set):
    text = """I ca n't say " no " ( it 's late ) ."""
    written = tag_set.grammar.as_written(text.split())
    assert " ".join(written).replace(f" {ATTACHED}", "").lstrip() == "I can't say \"no\" (it's late)."


@pytest.mark.parametrize(
    ("word", "respelt", "made"),
    [("pretrained", "retrained", False), ("Hollund", "Holland", False), ("becuase", "because", True)],
)
def test_names_and_derived_words_are_not_respelt(tag_set, word, respelt, made):
    edit = Edit(1, 2, respelt, "R:SPELL", confidence=0.99)
    assert bool(choose(tag_set, ["in", word, "it"], [edit], HALF)) == made


@pytest.mark.parametrize(
    ("text", "made"),
    [
        ("Kind regards", False),
        ("We all went to the old town :", False),
        ("We all went to the old town", True),
    ],
)
def test_only_an_unfinished_sentence_gets_a_full_stop(tag_set, text, made):
    tokens = text.split()
    stop = Edit(len(tokens), len(tokens), ".", "M:PUNCT", confidence=0.99)
    assert bool(choose(tag_set, tokens, [stop], HALF)) == made


def test_the_gate_stops_a_lone_doubtful_edit():
    edits, gate = [Edit(0, 1, "a", confidence=0.6)], HALF | {"sentence": 1.0}
    assert not is_wrong(Reading(edits, [0.6, 0.1]), edits, gate)
    assert is_wrong(Reading(edits, [0.6, 0.5]), edits, gate)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("It wagged it 's tail .", "It wagged its tail ."),
        ("Your going home .", "You 're going home ."),
        ("We read form the sever .", "We read from the server ."),
        ("We re-use it .", "We reuse it ."),
    ],
)
def test_a_fluent_writers_slip_is_one_edit(english, source, target):
    tag_set = TagSet(english, [], [])
    gold = diff(source.split(), target.split())
    edits = perfect_pass(tag_set, source.split(), gold)
    assert " ".join(apply_to_tokens(source.split(), edits)) == target and len(edits) == len(gold)


def test_british_and_american_spellings_are_never_exchanged(english):
    pairs = "colour/color analyse/analyze centre/center travelled/traveled learnt/learned towards/toward"
    for pair in pairs.split():
        for word, other in (pair.split("/"), pair.split("/")[::-1]):
            assert other not in [change.text for change in english.transform([word], 0).values()]
            assert not english.permits([word], Edit(0, 1, other, "R:OTHER", confidence=1), HALF)
    for word, other in [("four", "for"), ("rewards", "reward"), ("filled", "filed"), ("advise", "advice")]:
        assert english.permits([word], Edit(0, 1, other, "R:OTHER", confidence=1), HALF)
