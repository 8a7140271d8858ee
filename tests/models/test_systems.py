"""Options, named settings, systems made of systems, and the pipelines."""

import json
import shutil

import pytest
import transformers

import gec_hub
from gec_hub import InputError

TEXT = "Today he go to the markett."


@pytest.fixture(scope="module")
def saved(unpack, tmp_path_factory):
    folder = unpack(tmp_path_factory.mktemp("systems"))
    path = folder / "encoder-detector/config.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"settings": {"strict": {"threshold": 0.99}}}))
    return folder


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("spelling", {"threshold": "high"}, "threshold should be a valid number, not 'high'"),
        ("spelling", {"beams": 2}, "no option 'beams'; choose from threshold"),
        ("spelling", {"language": "ja"}, "a model for en, not ja"),
        ("smt", {"beam": 1.5}, "beam should be a valid integer"),
        ("seq2seq", {"beams": "2"}, "beams should be a valid integer"),
        ("encoder-detector", {"precision": "fp8"}, "precision should be 'auto', 'fp32', 'bf16' or 'int8'"),
        ("encoder-detector", {"threshold": float("nan")}, "must be a number"),
        ("encoder-detector", {"treshold": 1}, "no option 'treshold'; choose from threshold, setting"),
        ("encoder-detector", {"setting": "lax"}, "no setting 'lax'; choose from strict"),
    ],
)
def test_a_wrong_option_is_named(saved, name, options, message):
    with pytest.raises(InputError, match=message):
        gec_hub.load(saved / name, **options)


def test_a_setting_replaces_the_thresholds_and_yields_to_a_given_one(saved):
    choices = [{}, {"setting": "strict"}, {"setting": "strict", "threshold": 0.5}]
    found = [gec_hub.load(saved / "encoder-detector", **one).detect("Today he go home.") for one in choices]
    assert [len(one.edits) for one in found] == [1, 0, 1]


def test_stages_are_closed_and_keep_their_members_options(saved, tmp_path):
    words = shutil.copytree(saved / "spelling", tmp_path / "words")
    members = [(words, {"threshold": 0.9}), (saved / "tagger", {"spelling": words, "device": "cpu"})]
    gec_hub.compose(members, tmp_path / "both")
    shutil.rmtree(words)
    both = gec_hub.load((tmp_path / "both").rename(tmp_path / "moved"), precision="fp32")
    assert both.correct(TEXT).text == "Today he goes to the market."
    assert both.system.correctors[0].threshold == 0.9
    assert "cpu" not in (tmp_path / "moved/config.json").read_text()


def test_a_vote_keeps_what_enough_members_do_and_can_be_a_member(saved, tmp_path):
    speller = saved / "spelling", {"threshold": 0.9}
    folder = gec_hub.compose([saved / "tagger", speller, speller], tmp_path / "vote", "vote")
    (edit,) = gec_hub.load(folder).correct(TEXT).edits
    assert (edit.replacement, edit.type, edit.confidence) == ("market", "R:SPELL", pytest.approx(2 / 3))
    assert gec_hub.load(folder, min_votes=1).correct(TEXT).text == "Today he goes to the market."
    flags = gec_hub.compose(
        [(folder, {"min_votes": 1}), saved / "bilstm-detector"], tmp_path / "flags", "vote"
    )
    assert [TEXT[edit.start : edit.end] for edit in gec_hub.load(flags).detect(TEXT).edits] == ["go"]


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        (["spelling"], {}, "at least two"),
        (["spelling", "ngram-detector"], {"method": "vote"}, "en words and zh chars"),
        (["spelling", "bilstm-detector"], {}, "stages are correctors"),
        (["spelling", "spelling"], {"method": "vote", "min_votes": 3}, "cannot give an edit 3 votes"),
    ],
)
def test_systems_that_do_not_fit_leave_nothing(saved, tmp_path, names, options, message):
    with pytest.raises(InputError, match=message):
        gec_hub.compose([saved / name for name in names], tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("entry", "message"),
    [({"name": "http://127.0.0.1:9/v1"}, "an endpoint cannot"), ({"path": "../x"}, "inside")],
)
def test_a_saved_member_cannot_lead_to_a_server_or_out_of_the_folder(saved, tmp_path, entry, message):
    path = gec_hub.compose([saved / "spelling"] * 2, tmp_path / "both") / "config.json"
    config = json.loads(path.read_bytes())
    config["members"][0] = entry | {"options": {}, "paths": []}
    path.write_text(json.dumps(config))
    with pytest.raises(InputError, match=message):
        gec_hub.load(path.parent)


def test_a_stock_t5_runs_in_the_pipeline(saved, tmp_path):
    transformers.AutoModel.from_pretrained(gec_hub.model_folder(saved / "seq2seq")).network.save_pretrained(
        tmp_path
    )
    transformers.AutoTokenizer.from_pretrained(saved / "seq2seq").save_pretrained(tmp_path)
    assert json.loads((tmp_path / "config.json").read_bytes())["model_type"] == "t5"
    corrected = gec_hub.pipeline(model=tmp_path, precision="fp32")("Today he go to school.")
    assert corrected["text"] == "Today he goes to school."
