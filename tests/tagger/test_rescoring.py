"""The table of n-grams, and what it makes of a tagger's edits."""

import random

import numpy as np
import pytest

from gec_hub.core import Edit, apply_to_tokens
from gec_hub.models.tagger.ngrams import bounded, count_table, log_likelihoods
from gec_hub.models.tagger.rescoring import fit_weights, rescore
from gec_hub.models.tagger.spec import RESCORING

CLEAN = ["本を読む。", "火を消火する。", "側線は短い。", "鮮やかな色だ。"] * 20


@pytest.fixture(scope="module")
def table():
    rng, kanji = random.Random(0), [chr(0x5000 + number) for number in range(1000)]
    return count_table(CLEAN * 20 + [rng.sample(kanji, 30) for _ in range(3000)], 1_000_000)


def test_a_text_scores_the_same_in_any_batch_and_seen_text_best(table):
    texts = [bounded(text) for text in ("本を読む。", "本をを読む。", "猫", "")]
    together = log_likelihoods(table, texts)
    assert together == pytest.approx([log_likelihoods(table, [text])[0] for text in texts])
    assert together[0] > together[1] > together[2] and np.isfinite(together).all()


def test_a_small_table_keeps_the_short_and_common():
    small = count_table([*CLEAN, "珍しい。"], 40)
    assert len(small) == 40 and (np.diff(small.astype(np.int64)) >= 0).all()
    common, rare = log_likelihoods(small, [bounded("を。"), bounded("珍。")])
    assert common > rare


@pytest.mark.parametrize(
    ("source", "edits", "expected"),
    [
        ("火を消化する。", [(3, 4, "費", 0.6), (3, 4, "火", 0.05)], "火を消火する。"),
        ("本をを読む。", [(1, 2, "", 0.49), (2, 3, "", 0.49)], "本を読む。"),
        ("側線は側線は短い。", [(3, 4, "", 0.999), (4, 5, "", 0.999), (5, 6, "", 0.999)], "側線は短い。"),
        ("鮮やか色だ。", [(3, 3, "な", 0.1), (3, 3, "の", 0.3)], "鮮やかな色だ。"),
        ("本を読む。", [(1, 2, "が", 0.8)], "本を読む。"),
        ("本を読む。", [], "本を読む。"),
    ],
)
def test_counts_choose_among_the_taggers_edits_and_make_each_once(table, source, edits, expected):
    found = rescore(
        table, list(source), [Edit(*edit[:3], confidence=edit[3]) for edit in edits], RESCORING, 3
    )
    assert "".join(apply_to_tokens(source, [edit for edit in found if edit.confidence > 0.5])) == expected


def test_fitting_learns_that_a_sure_tagger_is_wrong_where_the_counts_disagree(table):
    source, target = list("火を消化する。"), list("火を消火する。")
    edits = [Edit(3, 4, "費", confidence=0.97), Edit(3, 4, "火", confidence=0.002)]
    trusting = RESCORING | {"tagger": 3.0}
    fitted = fit_weights(table, [(source, target, edits), (target, target, [])] * 40, trusting)
    [before], [after] = (rescore(table, source, edits, weights, 3) for weights in (trusting, fitted))
    assert (before.replacement, after.replacement) == ("費", "火") and after.confidence > 0.8
    assert fit_weights(table, [], trusting) == trusting
