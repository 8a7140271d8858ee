import pytest
import torch
from transformers import AutoModelForMaskedLM

import gec_hub
from gec_hub.core import InputError, apply_to_tokens
from gec_hub.models import saving
from gec_hub.models.family import Pair
from gec_hub.models.tagger import english, family
from gec_hub.models.tagger.family import TaggerFamily, TaggerOptions
from gec_hub.models.tagger.model import TaggerModel
from gec_hub.text import diff

TEXTS = [
    ("she go home .", "she goes home ."),
    ("we go school .", "we go to the school ."),
    ("we go to school .", "we go to the school ."),
    ("we go the school .", "we go to the school ."),
    ("we like , music ,", "we like music ."),
]
PAIRS = [
    Pair(source.split(), target.split(), diff(source.split(), target.split()))
    for source, target in [*TEXTS, *((target, target) for _, target in TEXTS)]
]


def create(folder, **options):
    torch.manual_seed(0)
    return TaggerFamily.create(
        TaggerOptions(encoder=str(folder), head_size=32, **options), "en", "word", PAIRS
    )


@pytest.fixture(scope="module")
def tagger(masked_lm):
    tagger = create(masked_lm, max_length=16)
    batch, optimizer = tagger.collate(tagger.encode(PAIRS)), torch.optim.Adam(tagger.model.parameters(), 5e-3)
    for _ in range(120):
        tagger.model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    return tagger


def test_passes_add_up_to_edits_on_the_source(tagger):
    sources = [pair.source for pair in PAIRS]
    found = tagger.correct([*sources, []])
    assert list(map(apply_to_tokens, sources, found)) == [pair.target for pair in PAIRS]
    assert found[-1] == []
    assert (found[0][0][:3], found[0][0].confidence > 0.9) == ((1, 2, "goes"), True)


def test_the_threshold_holds_back_a_certain_edit_and_the_gate_does_not(tagger):
    settings = [{}, {"threshold": 1.1}, {"sentence": 5}]
    assert [bool(edits) for (edits,) in tagger.run([PAIRS[0].source], settings)] == [True, False, True]


def test_a_grid_reads_each_sentence_once(tagger, monkeypatch):
    seen, read = [], tagger.predictor.read
    monkeypatch.setattr(tagger.predictor, "read", lambda sentences: seen.extend(sentences) or read(sentences))
    tagger.run([PAIRS[0].source] * 2, [{"threshold": 0.3}, {"threshold": 0.6}])
    assert seen == [tuple(PAIRS[0].source), tuple(PAIRS[0].target)]


def test_windows_give_every_token_and_gap_one_site(tagger):
    tokens = ["we", "like", "music", "and", "schoolbooks", "."] * 10
    rows = tagger.encode([Pair(tokens, tokens, [])])
    assert len(rows) > 5 and max(row.length for row in rows) <= 16
    assert sum(row.weight for row in rows) == len(tokens) + 1


def test_the_predictor_is_the_checkpoints_masked_lm_head(masked_lm):
    model, original = create(masked_lm).model.eval(), AutoModelForMaskedLM.from_pretrained(masked_lm)
    ids = torch.tensor([[2, 5, 7, 9, 3]])
    query = model.predictor(model.encoder(ids).last_hidden_state)
    logits = query @ model.encoder.get_input_embeddings().weight.T + model.predictor.prior.weight.T
    torch.testing.assert_close(logits, original(ids).logits, atol=1e-4, rtol=1e-4)


def test_an_encoder_without_that_head_serves_too(masked_lm, tmp_path):
    with_head = create(masked_lm)
    with_head.model.encoder.save_pretrained(tmp_path)
    with_head.tokenizer.save_pretrained(tmp_path)
    bare = create(tmp_path)
    assert with_head.model.config.masked_lm and not bare.model.config.masked_lm
    assert bare.model(**bare.collate(bare.encode(PAIRS))).loss.isfinite()


def test_the_head_survives_saving(tagger, tmp_path):
    tagger.model.save_pretrained(tmp_path)
    loaded = TaggerFamily(TaggerModel.from_pretrained(tmp_path), tagger.tokenizer)
    sources = [pair.source for pair in PAIRS]
    assert loaded.correct(sources) == tagger.correct(sources)
    loaded.model.config.transformations = ["TRANSLATE"]
    with pytest.raises(InputError, match="other transformations"):
        TaggerFamily(loaded.model, tagger.tokenizer)


def test_a_tagger_keeps_the_word_tables_that_it_was_made_with(masked_lm, tmp_path, monkeypatch):
    with monkeypatch.context() as changed:
        changed.setattr(
            family, "WORD_CLASSES", family.WORD_CLASSES._replace(look_alikes=[("home", "school")])
        )
        saving.save(create(masked_lm), tmp_path / "first")
    TaggerModel.from_pretrained(tmp_path / "first").save_pretrained(tmp_path / "first")
    monkeypatch.setattr(english, "installed", None)
    changes = gec_hub.load(tmp_path / "first").system.tag_set.grammar.transform(["home"], 0)
    assert (changes["ALIKE_0"].text, changes["NNS"].text) == ("school", "homes")


def test_probabilities_point_at_the_error(tagger):
    edits, (wrong, empty) = tagger.predictor.weigh([PAIRS[0].source, []])
    assert edits == tagger.correct([PAIRS[0].source, []])
    assert ([chance > 0.5 for chance in wrong], empty) == ([False, True, False, False], [])
