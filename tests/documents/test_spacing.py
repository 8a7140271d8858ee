import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import Edit, apply_to_tokens
from gec_hub.documents import Proofreader, Stages, compose


@pytest.mark.parametrize(
    ("lines", "text", "expected"),
    [
        (["[>the] cat"], "I see  cat.", "I see  the cat."),
        (["[>the] cat"], "I see **cat**.", "I see the **cat**."),
        (["[>the] cat"], "> I see\n> [cat](x).", "> I see\n> the [cat](x)."),
        (["[>the] cat"], 'I say "cat" (cat).', 'I say "the cat" (the cat).'),
        (["[>,] we"], "*Then* we ran.", "*Then*, we ran."),
        (["[>.] $"], "We ran **far**", "We ran **far**."),
        (["[>far] ."], "We all ran.", "We all ran far."),
        (["^ [Cat>The cat]"], "Cat is here.", "The cat is here."),
        (["[the>]"], "I go the home.", "I go home."),
        (["[the>]"], "I go the\nhome, the.", "I go\nhome,."),
        (["[the>]"], "I go\nthe home.", "I go\nhome."),
        (["[the>]"], "I *go* the *home*.", "I *go* *home*."),
        (["[,>]"], "I go, home,now.", "I go home now."),
        (["[,>and]"], "I go, you go.", "I go and you go."),
        (["[and>,]"], "I go and you go.", "I go, you go."),
        (["[,>.]", "[you>You]"], "I go, you go.", "I go. You go."),
        (["- [>a] fast"], "It is new - fast tool.", "It is new - a fast tool."),
        (["[>-] known"], "A well known song.", "A well-known song."),
        (["[>'s] car"], "It’s Anna car.", "It’s Anna’s car."),
        (["[its>it 's]"], "So its here.", "So it's here."),
        (["['s>is]"], "So it's here.", "So it is here."),
        (["[do>does]"], "He don’t go.", "He doesn’t go."),
        (["[do>will]"], "He don't go.", "He won't go."),
        (["[is>am]"], "I isn't here.", "I am not here."),
        (["[ca>could]"], "He can't go.", "He couldn't go."),
        (["[n't>]"], "He won't go.", "He will go."),
        (["[n't>not]"], "He won't go.", "He will not go."),
        (["[>n't] go"], "He can go.", "He can't go."),
        (["[do>]"], "He must don't go.", "He must not go."),
        (['[>"] hi', 'hi [>"]'], "He said hi to me.", 'He said "hi" to me.'),
        (["[has went>has gone]"], "He *has*\nwent home.", "He *has*\ngone home."),
        (["[every day>everyday]"], "An every\nday thing.", "An everyday\nthing."),
        (["[a>]", "[b>]"], "I see a b.", "I see."),
        (["[>,] a", "[a>]"], "Then a we ran.", "Then, we ran."),
    ],
)
def test_spaces_are_put_right(rules, lines, text, expected):
    assert rules(*lines).correct(text, quotations=True).text == expected


def test_neighbouring_edits_that_stand_alone_stay_apart(rules):
    edits = rules("[>,] she", "[she>he]", "[has>had]", "[a>an]").correct("Then she too has a egg.").edits
    assert [edit[:3] for edit in edits] == [(4, 4, ","), (5, 8, "he"), (13, 16, "had"), (17, 18, "an")]


def random_edits(random, length):
    edits, start = [], random.randrange(2)
    while start <= length and len(edits) < 8:
        end = min(length, start + random.randrange(3))
        words = random.choices("xyz", k=random.randrange(start == end, 3))
        edits.append(Edit(start, end, " ".join(words)))
        start = end + random.randrange(3)
    return edits


@given(st.integers(0, 8), st.randoms(use_true_random=True))
def test_composed_edits_do_what_both_rounds_do(length, random):
    for _ in range(30):
        tokens = list("abcdefgh"[:length])
        first = random_edits(random, length)
        between = apply_to_tokens(tokens, first)
        second = random_edits(random, len(between))
        composed = compose(tokens, first, second)
        assert apply_to_tokens(tokens, composed) == apply_to_tokens(between, second)
        assert composed == sorted(composed, key=lambda edit: edit[:2])


@given(st.integers(1, 8), st.randoms(use_true_random=True))
def test_written_text_has_the_systems_tokens(length, random):
    tokens = list("abcdefgh"[:length])
    edits = random_edits(random, length)

    class Fixed:
        language, unit = "en", "word"

        def correct(self, sentences):
            return [edits]

    text = Proofreader(Fixed()).correct(" ".join(tokens), tokenized=True).text
    assert text == " ".join(apply_to_tokens(tokens, edits))


def test_stages_compose_and_cancel(rules):
    stages = Stages(rules("[og>go]", "[a>b]").system, rules("[go>goes]", "[b>a]").system)
    assert stages.correct([["he", "og", "a"]]) == [[Edit(1, 2, "goes", "RULE", (), 0.75)]]
    assert Proofreader(stages).detect("he og", tokenized=True).edits == [Edit(3, 5, None, "RULE", (), 0.75)]
