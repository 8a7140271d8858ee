"""A toy task, a tiny encoder, and each family in `families/` trained on them once."""

import itertools
import json
import random
import runpy
from pathlib import Path
from typing import NamedTuple

import pytest
import torch
import transformers

from gec_hub.training.recipe import Recipe
from gec_hub.training.run import train

SUBJECTS = {"he": "goes", "she": "goes", "they": "go", "we": "go"}
OPENINGS = ["", "today", "so now", "and then ,"]
PLACES = ["home", "to school", "to the park", "to the big old market", "there"]
ENDINGS = [".", "again .", "every day ."]


def toy_pairs():
    """`he go` and `she go` are wrong, and `they go` is right, so the context decides."""
    pairs = []
    for opening, (subject, verb), place, ending in itertools.product(
        OPENINGS, SUBJECTS.items(), PLACES, ENDINGS
    ):
        for written in sorted({verb, "go"}):
            pairs.append(tuple(f"{opening} {subject} {v} {place} {ending}".strip() for v in (written, verb)))
    random.Random(0).shuffle(pairs)
    # A run leaves out what it is tested on, so pairs with one correction stay together: 31, 40 and the rest.
    groups, splits = {}, {31: [], 40: [], len(pairs): []}
    for pair in pairs:
        groups.setdefault(pair[1], []).append(pair)
    for group in groups.values():
        next(rows for size, rows in splits.items() if len(rows) + len(group) <= size).extend(group)
    return list(itertools.chain(*splits.values()))


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A folder with train.tsv, dev.tsv and test.tsv."""
    folder, pairs = tmp_path_factory.mktemp("toy"), toy_pairs()
    for name, rows in {"train": pairs[71:], "dev": pairs[:31], "test": pairs[31:71]}.items():
        (folder / f"{name}.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in [("source", "target"), *rows]))
    return folder


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    words = sorted({word for pair in toy_pairs() for word in pair[0].split()} - {"market"})
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *words,
        "mar",
        "##ket",
        *"私はが学校行他很高心兴。",
    ]
    transformers.BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(
        folder
    )
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=64,
        hidden_dropout_prob=0,
        attention_probs_dropout_prob=0,
        initializer_range=0.1,
    )
    torch.manual_seed(0)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def make_recipe(toy, encoder):
    """The toy recipe, for the encoder detector unless changed. `train` settings are merged."""

    def source(name, **more):
        return {"corpus": str(toy / f"{name}.tsv"), "file_options": {"tokenized": True}, **more}

    def make(train=(), **changes):
        record = {
            "name": "toy",
            "family": "encoder-detector",
            "language": "en",
            "model": {"encoder": encoder, "head_size": 16},
            "precision": "fp32",
            "inference_precision": "fp32",
            "train": {
                "steps": 6,
                "batch_size": 16,
                "learning_rate": 2e-3,
                "head_learning_rate": 1e-2,
                "decay": 0.3,
                "validations": 2,
                **dict(train),
            },
            "stages": [{"data": [source("train", licence="CC0")]}],
            "validation": {"sets": [source("dev", metrics={"detection": {}})]},
            "test": [source("test", metrics={"detection": {}, "sentence_detection": {}})],
        }
        return Recipe(**record | changes)

    make.source = source
    return make


class Trained(NamedTuple):
    folder: Path
    results: list
    settings: dict
    pretrained: bool

    @property
    def config(self):
        return json.loads((self.folder / "config.json").read_text())


@pytest.fixture(scope="session")
def trained_families(make_recipe, encoder, tmp_path_factory):
    """Trains the family of a file in `families/`, the first time that it is asked for."""
    cache = {}

    def get(name):
        if name not in cache:
            module = runpy.run_path(Path(__file__).with_name("families") / f"{name}.py")
            settings, folder = module["recipe"](encoder), tmp_path_factory.mktemp(name)
            validation = make_recipe().validation.model_dump(exclude_unset=True)
            validation["thresholds"] = {"threshold": [0.999999, 0.4]}
            schedule = {"steps": 120, **settings.pop("train", {})}
            results = train(make_recipe(schedule, validation=validation, **settings), folder)
            cache[name] = Trained(folder, results, settings, module["PRETRAINED"])
        return cache[name]

    return get


FAMILY_FILES = sorted(path.stem for path in Path(__file__).with_name("families").glob("*.py"))


@pytest.fixture(scope="session", params=FAMILY_FILES)
def trained(request, trained_families):
    return trained_families(request.param)


@pytest.fixture(scope="session")
def detector(trained_families):
    return trained_families("encoder_detector")


@pytest.fixture(scope="session")
def sentences():
    return [source.split() for source, _ in toy_pairs()[31:71]]
