"""Every corpus, by name."""

from gec_hub.core import InputError
from gec_hub.corpora import (
    cged,
    conll,
    doc_fixes,
    falko_merlin,
    fce,
    jfleg,
    jwtd,
    lang8,
    mucgec,
    nlpcc2018,
    sighan2015,
    teacher_corpus,
    tocfl,
    ua_gec,
    wi_locness,
)
from gec_hub.corpora.corpus import Corpus

CORPORA: dict[str, Corpus] = {
    corpus.name: corpus
    for corpus in (
        conll.CONLL2013,
        conll.CONLL2014,
        conll.NUCLE,
        jfleg.CORPUS,
        wi_locness.CORPUS,
        fce.CORPUS,
        lang8.CORPUS,
        nlpcc2018.CORPUS,
        tocfl.CORPUS,
        cged.CORPUS,
        mucgec.CORPUS,
        sighan2015.CORPUS,
        jwtd.CORPUS,
        teacher_corpus.CORPUS,
        ua_gec.CORPUS,
        falko_merlin.CORPUS,
        doc_fixes.CORPUS,
    )
}


def get_corpus(name: str) -> Corpus:
    """A corpus's provenance and configs.

    Args:
        name: One of the names in `CORPORA`.
    """
    if name not in CORPORA:
        raise InputError(f"{name!r} is neither a file nor a corpus; the corpora are {', '.join(CORPORA)}")
    return CORPORA[name]
