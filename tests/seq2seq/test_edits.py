"""From what a decoder wrote to edits on the user's tokens."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import apply_to_tokens
from gec_hub.models.decoding import Output
from gec_hub.models.family import Pair
from gec_hub.models.seq2seq import Seq2Seq
from gec_hub.models.seq2seq.changes import went_astray
from gec_hub.models.seq2seq.sentences import pieces, write

SIZES = {"d_model": 8, "d_kv": 4, "num_heads": 2, "d_ff": 8, "num_layers": 1}
KNOWN = {
    "ja": "私は本をが読む株12()!。と猫",
    "en": 'He he goes go to the school home , " . always I jalape o',
}


def scripted(language, **options):
    """A corrector whose decoder applies `family.script` to the text of its draft, with unknowns as <unk>."""
    tokens = list(KNOWN[language]) if language == "ja" else KNOWN[language].split()
    unit, settings = "char" if language == "ja" else "word", Seq2Seq.options_class(network=SIZES, **options)
    family = Seq2Seq.create(
        settings, language, unit, [Pair(tokens[:9], tokens[:9], ())] * 2 + [Pair(tokens, tokens, ())] * 2
    )

    def answer(request):
        text = family.script(family.tokenizer.decode(request.draft[:-1]))
        ids = family.tokenizer.encode(text.replace("<unk>", "§"))
        return Output(ids, [0.5 if token not in request.draft else 0.9 for token in ids], family.finishes)

    family.search, family.finishes = lambda _, requests: list(map(answer, requests)), True
    return family


@pytest.fixture(scope="module")
def japanese():
    return scripted("ja", condition="6", merges=0)


def corrected(family, tokens, old, new):
    family.script = lambda text: text.replace(old, new, 1)
    return apply_to_tokens(tokens, family.correct([tokens])[0])


@pytest.mark.parametrize(
    ("source", "old", "new", "wanted"),
    [
        ("私は１２本をを読む。", "をを", "を", "私は１２本を読む。"),
        ("㈱と🙂\u200b本が読む！", "が", "を", "㈱と🙂\u200b本を読む！"),
        ("私は🙂本を読む。", "<unk>", "", "私は🙂本を読む。"),
        ("私は🙂本を読む。", "<unk>", "猫", "私は🙂本を読む。"),
        ("私は本を読む。", "本", "<unk>", "私は本を読む。"),
        ("私は㈱を読む。", "株", "本", "私は㈱を読む。"),
        ("私は本を読む。", "。", "!", "私は本を読む！"),
        ("私は１本を読む。", "1", "11", "私は１１本を読む。"),
        ("私は本を読む。", "ほん", "ねこ", "私は本を読む。"),
        ("私は本が読む。", "訂正文", "", "私は本が読む。"),
    ],
)
def test_the_tokenizer_alters_nothing(japanese, source, old, new, wanted):
    assert "".join(corrected(japanese, list(source), old, new)) == wanted


@given(st.text("私は本１ｶﾞ㈱🙂\u200b\ud83d</s>！…", max_size=8), st.text("読む２Ａ髙\ufffd", max_size=8))
def test_only_the_edit_changes(japanese, before, after):
    source = f"{before}と猫が猫と{after}"
    assert "".join(corrected(japanese, list(source), "猫が", "猫を")) == source.replace("猫が", "猫を")


def test_english_confidence_moves_and_cut_off_outputs():
    family, tokens = scripted("en"), ["always", "I", "go", "to", "the", "jalapeño", "school", "."]
    family.script = lambda text: text.replace("go", "goes")
    [edit] = family.correct([tokens])[0]
    assert (*edit[:3], edit.confidence) == (2, 3, "goes", 0.5)
    family.script = lambda text: text.replace("always I", "I always")
    assert [edit[:3] for edit in family.correct([tokens])[0]] == [(0, 2, "I always")]
    family.finishes = False
    assert family.correct([tokens]) == [[]]


@pytest.mark.parametrize(
    ("seen", "written", "astray"),
    [
        ("a b c d e f g .", "a b x d e f y g .", False),
        ("a b c d e f g .", "a b c c c d e f g .", True),
        ("a b c d e f g .", "a b c d b c d e f g .", True),
        ("a b c d e f g .", "a b c d .", True),
        ("a b c d e f g .", "", True),
        ("a b c d e f g h i j .", "i j .", True),
        ("a b .", "a", True),
        ("a b c b c .", "a b c .", False),
        ("a ! ! ! b .", "x ! ! ! b .", False),
        ("a ! ! ! b .", "a ! ! ! ! ! ! b .", True),
    ],
)
def test_an_output_that_loops_or_stops_early_is_refused(seen, written, astray):
    assert went_astray(seen.split(), written.split(), "word") == astray


def test_english_is_read_as_it_is_written():
    text = 'He said , " I do n\'t know ( yet ) . " well - known'
    tokens = text.split()
    assert write(tokens, "en") == 'He said, "I don\'t know (yet)." well - known'


def test_a_long_sentence_is_cut_at_its_pauses():
    tokens = ["a", "b", "c", ".", "d", "e", ",", "f", "g", "h", "i"]
    cuts = pieces([*tokens, "LONG"], lambda piece: len(piece) < 5 and "LONG" not in piece)
    assert [" ".join(tokens[cut]) for cut in cuts][:2] == ["a b c .", "d e ,"]
