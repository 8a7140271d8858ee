"""Corpora: one module for each, from its provenance and raw files to Examples."""

from gec_hub.corpora.corpus import Corpus, Report
from gec_hub.corpora.dataset_rows import to_example
from gec_hub.corpora.essays import sentences, tokenized
from gec_hub.corpora.loading import locate, read
from gec_hub.corpora.overlap import find_overlap
from gec_hub.corpora.preparation import ARAI, detection_labels, edits_of, prepare
from gec_hub.corpora.registry import CORPORA, get_corpus

__all__ = [
    "ARAI",
    "CORPORA",
    "Corpus",
    "Report",
    "detection_labels",
    "edits_of",
    "find_overlap",
    "get_corpus",
    "locate",
    "prepare",
    "read",
    "sentences",
    "to_example",
    "tokenized",
]
