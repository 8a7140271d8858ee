"""JFLEG: fluency rewrites of learners' sentences."""

from gec_hub.corpora.corpus import Config, Corpus, Download, Split, github
from gec_hub.corpora.readers import parallel_examples

_SITE = github("keisks/jfleg", "ee06ff806a208aba815ac45313f4e750a48330a5")


def _config(description: str, source: str) -> Config:
    ends = (source, "ref0", "ref1", "ref2", "ref3")
    splits = {
        name: Split(parallel_examples, tuple(f"{part}.{end}" for end in ends), rows)
        for name, part, rows in (("validation", "dev", 754), ("test", "test", 747))
    }
    downloads = tuple(Download(f"{_SITE}/{part}/{part}.{end}") for part in ("dev", "test") for end in ends)
    return Config(description, splits, downloads)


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
        "official": _config("tokenised sentences with four references", "src"),
        "spellchecked": _config("the same, with the authors' spell-checked sources", "spellchecked.src"),
    },
    decisions=(
        "The space that ends every development line is removed.",
        "There are no gold edits. The M2 files that circulate are automatic, and load as your own files do.",
    ),
    archives=("jfleg*.zip",),
)
