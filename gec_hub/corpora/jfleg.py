"""JFLEG: fluency rewrites of learners' sentences."""

from gec_hub.corpora.corpus import Config, Corpus, Download, Split
from gec_hub.corpora.readers import parallel_examples

_SITE = "https://raw.githubusercontent.com/keisks/jfleg/master"
_SUFFIXES = ("src", "ref0", "ref1", "ref2", "ref3")


def _split(part: str, rows: int) -> Split:
    return Split(parallel_examples, tuple(f"{part}.{suffix}" for suffix in _SUFFIXES), rows)


CORPUS = Corpus(
    name="jfleg",
    title="JHU Fluency-Extended GUG corpus (JFLEG)",
    languages=("en",),
    homepage="https://github.com/keisks/jfleg",
    licence="CC BY-NC-SA 4.0",
    citation="Courtney Napoles, Keisuke Sakaguchi and Joel Tetreault. 2017. JFLEG: A Fluency Corpus and "
    "Benchmark for Grammatical Error Correction. EACL. Michael Heilman et al. 2014. Predicting "
    "Grammaticality on an Ordinal Scale. ACL.",
    configs={
        "official": Config(
            "tokenised sentences with four references",
            {"validation": _split("dev", 754), "test": _split("test", 747)},
            tuple(Download(f"{_SITE}/{part}/{part}.{end}") for part in ("dev", "test") for end in _SUFFIXES),
        )
    },
    decisions=(
        "The space that ends every development line is removed.",
        "There are no gold edits. The M2 files that circulate are automatic, and load as your own files do.",
    ),
    archives=("jfleg*.zip",),
)
