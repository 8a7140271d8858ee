"""The Lang-8 learner corpora, and cLang-8."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from gec_hub.core import Example, Reference
from gec_hub.corpora import repair
from gec_hub.corpora.corpus import Config, Corpus, Report, Split
from gec_hub.corpora.readers import decode_json, m2_examples, text_references
from gec_hub.formats.lines import iter_lines
from gec_hub.text.identify import UNDETERMINED, names

_RAW = ("lang-8-*-L1-v2*.dat",)
_STRUCK = re.compile(r"\[sline\](?:[^\[]++|\[(?!/?sline\]))*+\[/sline\]")
_TAG = re.compile(r"\[/?(?:f-red|f-blue|f-bold|赤|青|太字)\]")
_STRAY = re.compile(r"\[/?sline\]")
_SPACES = re.compile("  +")


@cache
def _code(name: str) -> str:
    """Of one of Lang-8's names for a language."""
    codes = {known: code for code, known in names().items()} | {"Mandarin": "zh", "Traditional Chinese": "zh"}
    return codes.get(name, UNDETERMINED)


def strip_markup(text: str, report: Report) -> str:
    """A correction without its colour tags and without the text that the corrector struck out."""
    if "[" in text:
        text = _TAG.sub("", text)
        if "sline]" in text:
            text = _STRUCK.sub("", text)
            if "sline]" in text:
                report["corrections repaired: unbalanced [sline]"] += 1
                text = _STRAY.sub("", text)
            if "  " in text:
                text = _SPACES.sub(" ", text)
    return text.strip()


def _entry(line: str, wanted: str | None, report: Report) -> list[Example]:
    journal, entry, learning, native, sentences, corrections = decode_json(line)
    if not (isinstance(native, str | None) and isinstance(sentences, list) and isinstance(corrections, list)):
        raise TypeError("a field of the record has another shape")
    listed = map(str.strip, learning.split(","))
    name = next((name for name in listed if wanted in (None, name.lower(), _code(name))), None)
    if name is None:
        return []
    if len(sentences) != len(corrections):
        report["records dropped: corrections do not match sentences"] += 1
        return []
    language, examples = _code(name), []
    metadata = {"first_language": native, "document": f"{journal}-{entry}", "learning_language": learning}
    for number, (sentence, marked) in enumerate(zip(sentences, corrections, strict=True)):
        source = sentence.strip()
        if not source:
            report["sentences dropped: empty"] += 1
            continue
        references: tuple[Reference, ...] = ()
        if isinstance(marked, str | dict):
            raise TypeError("a sentence's corrections are not a list")
        if marked:
            texts = [text for correction in marked if (text := strip_markup(correction or "", report))]
            if len(texts) < len(marked):
                report["corrections dropped: empty"] += len(marked) - len(texts)
            references = text_references(texts)
        examples.append(
            Example(f"{journal}-{entry}:{number}", source, references, language, "char", metadata)
        )
    return examples


def _read_raw(wanted: str | None, paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for line in iter_lines(paths[0]):
        try:
            yield from _entry(line, wanted, report)
        except (AttributeError, RecursionError, TypeError, ValueError):
            report["records dropped: damaged"] += bool(line.strip())


def raw_config(language: str | None) -> Config:
    """The raw corpus in one learning language, given as a code or by Lang-8's name for it, or in all."""
    split = Split(partial(_read_raw, language and language.lower()), _RAW)
    return Config(f"raw v2.0, learning language {language or 'any'}", {"train": split})


def _read_entries(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for line in iter_lines(paths[0]):
        fields = line.split("\t")
        if len(fields) < 5 or not fields[4].strip():
            report["records dropped: no sentence"] += bool(line.strip())
            continue
        count, serial, _, number, source, *rest = fields
        source, texts = source.strip(), [text.strip() for text in rest if text.strip()]
        if count != str(len(texts)):
            report["records repaired: wrong count of corrections"] += 1
        references = text_references(texts or [source] * (count == "0"))
        yield Example(f"{serial}:{number}", source, references, metadata={"document": serial})


def _read_clang8(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for number, line in enumerate(iter_lines(paths[0])):
        fields = line.split("\t")
        if len(fields) == 2:
            yield Example(str(number), fields[0].strip(), (Reference(fields[1].strip()),))
        else:
            report["records dropped: not a source and a target"] += bool(line.strip())


CORPUS = Corpus(
    name="lang8",
    title="NAIST Lang-8 Learner Corpora",
    languages=("en", "ja", "zh"),
    homepage="https://sites.google.com/site/naistlang8corpora/",
    licence="Research and education, on application; cLang-8's targets are CC BY-NC-SA 4.0",
    citation="Tomoya Mizumoto, Mamoru Komachi, Masaaki Nagata and Yuji Matsumoto. 2011. Mining Revision "
    "Log of Language Learning SNS for Automated Japanese Error Correction of Second Language Learners. "
    "IJCNLP. For cLang-8: Sascha Rothe et al. 2021. A Simple Recipe for Multilingual Grammatical Error "
    "Correction. ACL.",
    configs={
        "raw": raw_config(None),
        **{f"raw-{code}": raw_config(code) for code in ("en", "ja", "zh")},
        "en-1.0": Config(
            "tokenised English",
            {
                "train": Split(_read_entries, ("entries.train",), 1037561),
                "test": Split(_read_entries, ("entries.test",)),
            },
        ),
        "bea": Config("BEA-2019's M2", {"train": Split(m2_examples, ("lang8.train.auto.bea19.m2",))}),
        "clang8": Config(
            "English cLang-8, once built with its own script",
            {"train": Split(_read_clang8, ("clang8_source_target_en*.tsv",), 2372119)},
        ),
    },
    decisions=(
        "Any learning language is a config: `raw-ko`, `raw-Korean`, `raw-sv`. An entry that lists "
        "several languages belongs to each.",
        "Colour and bold tags are dropped and their text kept. `[sline]` is dropped with its text; an "
        "unbalanced one loses only the tag. Correctors' inline comments stay, and the edit-distance filter "
        "removes most.",
        "A raw sentence that nobody corrected has no reference. In `en-1.0` a count of 0 means correct.",
        repair.DECISION,
        "Tested on two real raw records and on fixtures in the documented formats, not on the whole files.",
    ),
    archives=("lang-8-*.zip", "lang-8-*.tar.*", "lang8.bea19.tar.gz"),
    config_for=lambda name: raw_config(name[4:]) if re.fullmatch(r"raw-[\w ]+", name) else None,
)
