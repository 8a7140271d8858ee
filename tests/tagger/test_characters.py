"""Taggers that know which Japanese and Chinese characters are alike."""

import random

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

import gec_hub
from gec_hub.core import Edit, InputError, apply_to_tokens
from gec_hub.lexicon import Likeness
from gec_hub.models import saving
from gec_hub.models.family import Pair
from gec_hub.models.splitter import Splitter
from gec_hub.models.tagger.characters import Chinese, Japanese
from gec_hub.models.tagger.family import TaggerFamily, TaggerOptions
from gec_hub.models.tagger.inputs import RunningWindows
from gec_hub.models.tagger.labels import label
from gec_hub.models.tagger.tags import FLAG, TagSet
from gec_hub.text import diff

TEXTS = [("我们因该学习。", "我们应该学习。"), ("他门很高兴。", "他们很高兴。"), ("这是是书。", "这是书。")]


def pair(source, target):
    return Pair(list(source), list(target), diff(list(source), list(target)))


@pytest.fixture(scope="module")
def chinese(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chinese")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set("".join(map("".join, TEXTS))))]
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    BertForMaskedLM(BertConfig(vocab_size=len(pieces), hidden_dropout_prob=0.0, **sizes)).save_pretrained(
        folder
    )
    pairs = [*(pair(*texts) for texts in TEXTS), *(pair(target, target) for _, target in TEXTS)]
    options = TaggerOptions(encoder=str(folder), head_size=32, alike=True, replacements=1)
    family = TaggerFamily.create(options, "zh", "char", pairs)
    batch, optimizer = family.collate(family.encode(pairs)), torch.optim.Adam(family.model.parameters(), 4e-3)
    for _ in range(100):
        family.model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    family.model.config.precision = "fp32"
    saving.save(family, folder / "tagger")
    return gec_hub.load(folder / "tagger")


def test_a_character_without_weights_of_its_own_can_be_written(chinese):
    config = chinese.system.config
    assert config.replacements.index("们") >= config.own_weights == 1
    assert [chinese.correct(source).text for source, _ in TEXTS] == [target for _, target in TEXTS]


def test_what_was_learnt_in_one_script_corrects_the_other(chinese):
    assert chinese.correct("我們因該學習。").text == "我們應該學習。"
    assert chinese.correct("我們應該學習。").edits == []


@pytest.mark.parametrize(
    ("source", "edit", "expected"),
    [
        ("她的頭法很長", (3, 4, "发"), "她的頭髮很長"),
        ("這裡有一個法現", (5, 6, "发"), "這裡有一個發現"),
        ("後来我们发现了皇后", (1, 2, "来"), "後来我们发现了皇后"),
        ("他是著名的學生", (2, 3, "着"), "他是著名的學生"),
        ("他在次看我", (1, 2, "再"), "他再次看我"),
        ("他因看我", (1, 2, "应"), "他因看我"),
    ],
)
def test_an_edit_is_written_in_the_sentences_script_or_not_at_all(source, edit, expected):
    edits = Chinese(Likeness({})).restore(list(source), [Edit(*edit)])
    assert "".join(apply_to_tokens(list(source), edits)) == expected


@pytest.mark.parametrize(
    ("source", "target"),
    [("完結に書く", "簡潔に書く"), ("以外と早い", "意外と早い"), ("値を複合する", "値を復号する")],
)
def test_a_japanese_word_is_converted_again_by_one_tag(source, target):
    tag_set = TagSet(Japanese(Likeness({}), [["完結", "簡潔"], ["以外", "意外"], ["複合", "復号"]]), [], [])
    tokens, _, [edit] = pair(source, target)
    [tag] = label(tag_set, tokens, [edit]).tokens[edit.start]
    change = tag_set.changes(tokens, edit.start)[tag]
    assert tag != FLAG and change.word in target
    assert (edit.start + change.length, change.text) == (edit.end, edit.replacement)


def test_every_character_is_read_from_the_subword_that_holds_it():
    pieces = ["<s>", "</s>", "<unk>", "▁", "します", "設定", "を", "し", "ま"]
    backend = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 2))
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    backend.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 1)]
    )
    windows, rng = RunningWindows(Splitter(backend), 16, "ja"), random.Random(0)
    [window] = windows([list("設定をします")])
    assert [pieces[window.input_ids[at]] for at in window.positions] == [*["設定"] * 2, "を", *["します"] * 3]
    for _ in range(100):
        text = "".join(
            rng.choices(["設定", "を", "します", "しま", "🙂", "\0", "\ud83d"], k=rng.randrange(1, 30))
        )
        found = windows([list(text)])
        held = [pieces[one.input_ids[at]] for one in found for at in one.positions]
        assert max(len(one.input_ids) for one in found) <= 16
        assert all(char in piece or piece == "<unk>" for char, piece in zip(text, held, strict=True))


def test_other_languages_have_no_alike_characters():
    with pytest.raises(InputError, match="Japanese and Chinese"):
        TaggerFamily.create(TaggerOptions(encoder="any", alike=True), "de", "word", [])
