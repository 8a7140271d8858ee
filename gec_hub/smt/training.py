"""Training a system from its texts, and saving it with its card."""

import json
import platform
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from gec_hub import cards
from gec_hub.core import Example, InputError, Result, apply_to_tokens
from gec_hub.corpora.overlap import HeldOut
from gec_hub.formats.folders import new_folder
from gec_hub.formats.lines import StrPath
from gec_hub.noise import Noiser
from gec_hub.smt import refinement
from gec_hub.smt.comparable import read_corpus
from gec_hub.smt.components import Components
from gec_hub.smt.folder import Spelling, Tuned, checker_of, save
from gec_hub.smt.objective import reversed_set, tuning_set
from gec_hub.smt.refinement import Direction
from gec_hub.smt.settings import Settings
from gec_hub.smt.stages import notes, open_stages, read_text
from gec_hub.tasks.benchmark import Benchmark, needs_corrections
from gec_hub.tasks.naming import corpus_of
from gec_hub.text import get_language

_DESCRIPTIONS = {
    "forward": "an unsupervised phrase-based corrector with forward refinement",
    "backward": "an unsupervised phrase-based corrector with backward refinement",
    "supervised": "a phrase-based corrector trained on sentence pairs",
}
_LIMITS = [
    "Its tables and language models hold phrases of its training text, whose terms apply to it.",
    "Its weights were tuned on the validation data, so that score is higher than new text will get.",
]


class Texts(NamedTuple):
    clean: Sequence[StrPath]
    translated: Sequence[StrPath] = ()
    """The pseudo-learner side. Without it, half of the clean text is noised in its place."""
    extra: Sequence[StrPath] = ()
    """More clean text, for a second language model and the word classes."""
    pairs: Mapping[str, Iterable[Example]] | None = None
    """Corpora by name, for the supervised system. Without them it learns from noised clean text."""


def _pairs(examples: Iterable[Example], name: str, settings: Settings) -> Iterator[tuple[str, str]]:
    for example in examples:
        if example.language != settings.language:
            raise InputError(f"{name} is in {example.language}, not {settings.language}; set --lang")
        language = get_language(example.language)
        for text in filter(None, (reference.text for reference in example.references)):
            source, target = (
                side.split()
                if language.spaced and example.unit == "word"
                else language.split(language.separator.join(side.split()))
                for side in (example.source, text)
            )
            yield " ".join(source), " ".join(target)


class _Run:
    def __init__(self, components: Components, texts: Texts, benchmark: Benchmark, spelling: Spelling):
        self.components, self.settings, self.texts = components, components.settings, texts
        self.benchmark, self.held_out = tuning_set(benchmark), HeldOut(benchmark.texts)
        self.sentences = self.benchmark.sentences("word")
        if checker := checker_of(spelling):
            self.sentences = list(map(apply_to_tokens, self.sentences, checker.correct(self.sentences)))
        self.data: list[dict[str, Any]] = []

    def _record(self, role: str, name: str, text: Path, left_out: int = 0, noise: bool = False) -> Path:
        corpus = corpus_of(name)
        self.data.append(
            {
                "stage": role,
                "name": name,
                "sentences": notes(text)["sentences"],
                "words": notes(text)["words"],
                "left_out": left_out,
                "noise": noise,
                "licence": corpus.licence if corpus else "Not stated",
                "citation": corpus and f"{corpus.title}: {corpus.citation}",
            }
        )
        return text

    def _read(self, role: str, paths: Sequence[StrPath]) -> Path:
        names = [Path(path).name for path in paths]
        name = ", ".join(names) if len(names) < 5 else f"{names[0]} and {len(names) - 1} more files"
        text = read_corpus(self.components.stages, paths, self.settings.language, self.settings.length)
        kept = [line for line in read_text(text) if not self.held_out.shares(line)]
        if not kept:
            raise InputError(f"every sentence of {name} is also in {self.benchmark.name}; tune on other data")
        left_out = notes(text)["sentences"] - len(kept)
        return self._record(role, name, self.components.text("kept", kept) if left_out else text, left_out)

    def _noised(self, text: Path) -> Path:
        noiser = Noiser(
            **{"seed": self.settings.seed, **self.settings.noise, "language": self.settings.language}
        )
        return self._record("errors", "the clean text", self.components.noised(text, noiser), noise=True)

    def _parallel(self) -> tuple[list[Path], list[Path]]:
        sources, targets = [], []
        for name, examples in (self.texts.pairs or {}).items():
            given = list(_pairs(examples, name, self.settings))
            pairs = [pair for pair in given if not self.held_out.shares(*pair)]
            if not pairs:
                raise InputError(
                    f"{name} has no corrected sentences that {self.benchmark.name} lacks; give other pairs"
                )
            text = self.components.text("sources", [source for source, _ in pairs])
            sources.append(self._record("pairs", name, text, len(given) - len(pairs)))
            targets.append(self.components.text("targets", [target for _, target in pairs]))
        return sources, targets

    def iterations(self) -> dict[int, Tuned]:
        make, texts, method = self.components, self.texts, self.settings.method
        clean = self._read("clean text", texts.clean)
        learner = self._read("translations", texts.translated) if texts.translated else None
        extra = [self._read("more clean text", texts.extra)] if texts.extra else []
        sources, targets = self._parallel()
        preprocessing = make.preprocessor([clean, *targets, *extra])

        def pieces(*parts: Path) -> list[Path]:
            return [make.pieces(text, preprocessing) for text in parts]

        models = {"lm": make.language_model(pieces(clean, *targets))}
        models |= {"extra_lm": make.language_model(pieces(*extra))} if extra else {}
        models["class_lm"] = make.class_model(pieces(clean, *targets, *extra))
        to_clean = Direction(preprocessing, models, self.benchmark, self.sentences)
        if method == "supervised":
            if not sources:
                targets = [make.sample(clean)]
                sources = [self._noised(targets[0])]
            return {
                0: refinement.tuned(make, make.extracted_table(pieces(*sources), pieces(*targets)), to_clean)
            }
        if learner is None:
            learner, clean = self._noised(make.half(clean, 1)), make.half(clean, 0)
        learner, clean = pieces(learner, clean)
        mapped = make.mapped(make.embeddings(learner, clean))
        if method == "forward":
            return dict(enumerate(refinement.refine_forward(make, mapped, make.sample(learner), to_clean)))
        backwards = reversed_set(self.benchmark, self.sentences)
        to_learner = Direction(
            preprocessing, {"lm": make.language_model([learner])}, backwards, backwards.sentences("word")
        )
        sides = make.sample(learner), make.sample(clean)
        return dict(enumerate(refinement.refine_backward(make, mapped, sides, to_clean, to_learner), 1))

    def write_card(self, folder: Path, name: str, results: Mapping[int, Result], best: int) -> None:
        stages = [
            {key: value for key, value in notes(each).items() if key != "weights"}
            for each in self.components.stages.used
        ]
        record = cards.Record(
            name=name,
            summary="",
            description=f"This is {_DESCRIPTIONS[self.settings.method]}, after Katsumata (2020). "
            f"It uses iteration {best}.",
            corrects=True,
            language=self.settings.language,
            licence=self.settings.licence,
            base_model=None,
            adapter=False,
            thresholds={},
            data=self.data,
            limits=_LIMITS,
            recipe=yaml.safe_dump(
                self.settings.model_dump(mode="json"), default_flow_style=None, sort_keys=False
            ),
            steps=0,
            rows=0,
            parameters=0,
            cpu_seconds=round(sum(stage["cpu_seconds"] for stage in stages), 1),
            hardware=f"a CPU ({platform.machine()})",
            versions={package: version(package) for package in ("gec_hub", "gensim", "numba", "tokenizers")},
            held_out=True,
        )
        cards.write(folder, record, list(results.values()), stages=stages)


def _check(texts: Texts, benchmark: Benchmark, settings: Settings, spelling: Spelling) -> None:
    supervised = settings.method == "supervised"
    faults = {
        f"{benchmark.name} is in {benchmark.language.code}, not {settings.language}; set --lang": (
            benchmark.language.code != settings.language
        ),
        f"{benchmark.name} scores detection; name a correction task, or a file with corrections": (
            next(iter(benchmark.metrics)) not in needs_corrections(benchmark.metrics)
        ),
        "sentence pairs are for --method supervised": texts.pairs and not supervised,
        "translations are for --method forward or backward": texts.translated and supervised,
        "backward refinement needs at least one iteration": settings.method == "backward"
        and not settings.iterations,
        "the spell checker is for English": spelling and settings.language != "en",
    }
    for message in (message for message, found in faults.items() if found):
        raise InputError(message)
    if settings.noise:
        Noiser(**{**settings.noise, "language": settings.language})


def train(
    texts: Texts,
    benchmark: Benchmark,
    out: StrPath,
    settings: Settings | None = None,
    spelling: Spelling | None = None,
    stages: StrPath | None = None,
) -> list[Result]:
    """Train into a new folder, tuning on `benchmark`, and return each iteration's score there.

    Finished stages are kept in `stages`, by default `OUT.stages`, for this run and for others.
    """
    settings, name = (
        settings or Settings.parse({"language": benchmark.language.code}),
        Path(out).resolve().name,
    )
    spelling = settings.language == "en" if spelling is None else spelling
    _check(texts, benchmark, settings, spelling)
    with new_folder(out) as folder, open_stages(out, stages) as cache:
        run = _Run(Components(cache, settings), texts, benchmark, spelling)
        iterations, results = run.iterations(), {}
        for number, tuned in iterations.items():
            result = Result.from_dict(json.loads((tuned.folder / "result.json").read_bytes()))
            metadata = {**result.metadata, "role": "validation", "iteration": number}
            results[number] = result._replace(system=name, metadata=metadata)
        best = max(results, key=lambda number: results[number].main.value)
        save(folder, iterations, best, settings, spelling)
        run.write_card(folder, name, results, best)
    return list(results.values())
