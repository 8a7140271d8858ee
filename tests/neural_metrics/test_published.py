import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import evaluate
import pytest
import torch
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

import gec_hub
from gec_hub.core import InputError
from gec_hub.formats.lines import read_lines
from gec_hub.formats.m2 import format_block
from gec_hub.meta import read_seeda
from gec_hub.metrics import Gold, Scorer
from gec_hub.neural_metrics.scribendi import Scribendi
from gec_hub.sample import FOLDER

SOURCES, REFERENCES, OUTPUT = (
    read_lines(FOLDER / f"en/{n}.txt") for n in ("source", "ref0", "systems/eager")
)


def options_for(metric, tiny):
    return {
        "scribendi": {"model": tiny["causal"]},
        "impara": {"model": tiny["estimator"], "similarity_model": tiny["masked"]},
    }.get(metric, {"model": tiny["masked"], "layer": 1})


def sentences(metric, hypotheses, tiny, **given):
    given = options_for(metric, tiny) | given
    return gec_hub.score(hypotheses, metric=metric, sentences=True, as_is=True, **given).main.sentences


def run(kind, folder, text, **options):
    inputs = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt", truncation=True, max_length=128)
    with torch.no_grad():
        return inputs.input_ids[0], kind.from_pretrained(folder)(inputs.input_ids, **options)


def test_scribendi_rewards_a_likelier_sentence_that_stays_alike(tiny):
    def perplexity(text):
        ids, output = run(AutoModelForCausalLM, tiny["causal"], text)
        return torch.nn.functional.cross_entropy(output.logits[0, :-2], ids[1:-1]).exp().item()

    worse, better = sorted(["she have a cat", "she has a cat"], key=perplexity, reverse=True)
    pairs = [
        (worse, better),
        (better, worse),
        (worse, worse),
        (worse, "we left"),
        (worse, ""),
        ("Bb, aa é", "aa bb"),
    ]
    found = sentences("scribendi", [h for _, h in pairs], tiny, sources=[s for s, _ in pairs])
    assert [figures["value"] for figures in found[:5]] == [1, -1, 0, -1, -1]
    assert found[0]["hypothesis_perplexity"] == pytest.approx(perplexity(better), rel=1e-4)
    assert (found[5]["token_sort_ratio"], found[5]["character_ratio"]) == (1, 6 / 13)


def test_impara_is_the_estimators_score_of_what_stays_alike(tiny):
    source, near, far = "she have a cat " * 20, "she has a cat " * 20, "1"
    first, second = (
        run(AutoModel, tiny["masked"], t)[1].last_hidden_state[0].mean(0) for t in (source, near)
    )
    similarity = torch.cosine_similarity(first, second, 0).item()
    quality = run(AutoModelForSequenceClassification, tiny["estimator"], near)[1].logits.sigmoid().item()
    alike, unlike = sentences("impara", [near, far], tiny, sources=[source] * 2, threshold=similarity - 1e-4)
    assert alike == pytest.approx({"value": quality, "similarity": similarity}, abs=1e-5)
    assert unlike["value"] == 0


def test_a_model_without_a_quality_head_is_refused(tiny):
    with pytest.raises(InputError, match="no weights for"):
        sentences("impara", ["a"], tiny, sources=["b"], model=tiny["masked"])


def test_pt_weighs_each_edit_by_its_change_of_bertscore(tiny, write):
    def states(text):
        found = run(AutoModel, tiny["masked"], text, output_hidden_states=True)[1].hidden_states[1][0]
        return torch.nn.functional.normalize(found)

    def bertscore(text):
        cosines = states(text) @ states("she has two cats").T
        return 2 / (1 / cosines[1:-1].amax(1).mean() + 1 / cosines[:, 1:-1].amax(0).mean()).item()

    before = bertscore("she have two cat")
    right, missed = (abs(bertscore(text) - before) for text in ("she has two cat", "she have two cats"))
    recall, given = right / (right + missed), {"sources": ["she have two cat"] * 3}
    hypotheses = ["she has two cat", "she has two cats", "he have two cat"]
    found = sentences("pt_m2", hypotheses, tiny, references=["she has two cats"] * 3, **given)
    assert [own["value"] for own in found] == pytest.approx([1.25 * recall / (0.25 + recall), 1, 0], abs=1e-4)


def test_edits_that_the_model_cannot_see_weigh_the_same(tiny):
    (found,) = sentences("pt_m2", ["A x y z b"], tiny, sources=["a x y z b"], references=["A x y z B"])
    assert found["value"] == found["unweighted"] == pytest.approx(5 / 6)


def test_pt_errant_takes_other_languages(tiny):
    given = {"sources": ["a x y z b"], "references": ["c x y z d"], "language": "de"}
    assert sentences("pt_errant", ["c x y z b"], tiny, **given) == sentences(
        "pt_m2", ["c x y z b"], tiny, **given
    )


@pytest.mark.parametrize("metric", ["scribendi", "pt_m2", "impara"])
def test_every_interface_gives_one_score(metric, tiny, cli):
    options = options_for(metric, tiny)
    given = {"sources": SOURCES, **({"references": REFERENCES} if metric == "pt_m2" else {})}
    score = gec_hub.score(OUTPUT, metric=metric, bootstrap=50, sentences=True, **given, **options).main
    assert score.value == pytest.approx(sum(own["value"] for own in score.sentences) / len(OUTPUT))
    assert score.interval[0] < score.value < score.interval[1]
    module = evaluate.load(str(Path(__file__).parents[2] / f"metrics/gec_{metric}"))
    assert module.compute(predictions=OUTPUT, **given, **options)["value"] == score.value
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    flags += [
        "--source",
        FOLDER / "en/source.txt",
        *(["--ref", FOLDER / "en/ref0.txt"] * (metric == "pt_m2")),
    ]
    printed = json.loads(
        cli("score", FOLDER / "en/systems/eager.txt", "--metric", metric, "--json", *flags).out
    )
    assert printed["scores"][metric]["value"] == score.value
    assert printed["scores"][metric]["signature"].startswith(score.signature.comparable)


def test_a_sentence_that_systems_share_is_judged_once(tiny, monkeypatch):
    judged, judge = [], Scribendi.judge
    monkeypatch.setattr(Scribendi, "judge", lambda self, pairs: judged.extend(pairs) or judge(self, pairs))
    scorer = Scorer(Gold(SOURCES), {"scribendi": {"model": tiny["causal"]}})
    scorer.score_all([("one", OUTPUT), ("two", REFERENCES), ("again", OUTPUT)])
    assert sorted(judged) == sorted({*enumerate(OUTPUT), *enumerate(REFERENCES)})


def test_the_signature_follows_a_models_weights_and_not_its_place(tiny, tmp_path):
    def signature(model):
        return Scorer(Gold(SOURCES), {"scribendi": {"model": model}}).signatures

    copy = shutil.copytree(tiny["causal"], tmp_path / "copy")
    (copy / "README.md").write_text("A card.")
    assert signature(copy) == signature(tiny["causal"]) != signature(tiny["masked"])
    with pytest.raises(InputError, match="cannot load nobody/nothing"):
        signature("nobody/nothing")


def test_making_the_flags_imports_nothing_heavy():
    code = "import sys; from gec_hub.metrics import METRICS; list(METRICS.values()); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"torch", "numba", "spacy", "pydantic", "huggingface_hub"} & set(modules.split())


def table(path, rows):
    return list(csv.DictReader(read_lines(path), delimiter="\t"))[rows]


def test_scribendi_matches_gec_metrics(shared, score_with_hub, write):
    seeda, rows = read_seeda(shared / "data"), slice(0, None, 20)
    source = write("source.txt", "\n".join(seeda.sources[rows]))
    found = score_with_hub("scribendi", seeda.outputs["REF-F"][rows], "--source", source, "--as-is")
    for figures, official in zip(found, table(shared / "golden/scribendi/REF-F.tsv", rows), strict=True):
        assert figures.pop("value") == int(official["score"])
        assert figures == pytest.approx({name: float(official[name]) for name in figures}, rel=1e-4)


@pytest.mark.parametrize("kind", ["m2", "errant"])
def test_pt_matches_the_official_program(kind, shared, score_with_hub, write):
    seeda, rows = read_seeda(shared / "data"), slice(0, None, 40)
    gold = write("gold.m2", "".join(map(format_block, seeda.references().blocks[rows])))
    found = score_with_hub(f"pt_{kind}", seeda.outputs["T5"][rows], "--gold", gold)
    official = [float(row["weighted"]) for row in table(shared / f"golden/pt/seeda.T5.{kind}.tsv", rows)]
    assert [figures["value"] for figures in found] == pytest.approx(official, abs=1e-3)
