"""Falko and MERLIN: German by learners."""

from functools import partial

from gec_hub.corpora import repair
from gec_hub.corpora.corpus import Config, Corpus, Download, Split
from gec_hub.corpora.readers import MULTIGED, label_examples, m2_examples

_read_m2, _read_labels = (partial(reader, language="de") for reader in (m2_examples, label_examples))


def _config(description: str, **splits: Split) -> Config:
    files = (split.files[0] for split in splits.values() if split.downloadable)
    return Config(description, splits, tuple(Download(f"{MULTIGED}/german/{file}") for file in files))


CORPUS = Corpus(
    name="falko_merlin",
    title="Falko-MERLIN GEC corpus",
    languages=("de",),
    homepage="https://github.com/adrianeboyd/boyd-wnut2018",
    licence="CC BY-SA 4.0, as MultiGED-2023 distributes it",
    citation="Adriane Boyd. 2018. Using Wikipedia Edits in Low Resource Grammatical Error Correction. W-NUT. "
    "For the labels: Elena Volodina et al. 2023. MultiGED-2023 shared task at NLP4CALL. NLP4CALL.",
    configs={
        "m2": _config(
            "tokenised sentences with corrections",
            train=Split(_read_m2, ("fm-train.m2",), 19237, downloadable=False),
            validation=Split(_read_m2, ("fm-dev.m2",), 2503),
            test=Split(_read_m2, ("fm-test.m2",), 2337),
        ),
        "detection": _config(
            "token labels from MultiGED-2023, with no corrections",
            train=Split(_read_labels, ("de_falko-merlin_train.tsv",), 19239),
            validation=Split(_read_labels, ("de_falko-merlin_dev.tsv",), 2503),
        ),
    },
    decisions=(
        repair.DECISION,
        "`detection` has one flag for each token labelled `i`.",
        "The download lacks `fm-train.m2`, which is in Boyd's own release and is tested on a fixture.",
    ),
    access="get Boyd's release from https://github.com/adrianeboyd/boyd-wnut2018",
)
