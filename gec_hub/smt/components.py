"""The stages that make a system's parts. Each method returns the folder of a finished stage."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from gec_hub.core import InputError
from gec_hub.formats.lines import read_lines
from gec_hub.lm import Encoder, NgramModel
from gec_hub.lm.vocabulary import Vocabulary
from gec_hub.noise import Noiser
from gec_hub.smt.comparable import noised
from gec_hub.smt.embeddings import Embeddings, embed_phrases, train_words, word_classes
from gec_hub.smt.extraction import train_table
from gec_hub.smt.induction import induce
from gec_hub.smt.mapping import map_spaces
from gec_hub.smt.preprocessing import JOINER, Preprocessor
from gec_hub.smt.settings import Settings
from gec_hub.smt.stages import Stages, file_digest, read_text, write_text
from gec_hub.text import get_language

_MERGES_SPACED, _MERGES_UNSPACED = 50_000, 30_000
_SIDES = ("source", "target")


def _save_sides(folder: Path, sides: Sequence[Embeddings]) -> None:
    for name, side in zip(_SIDES, sides, strict=True):
        np.savez(folder / name, **side._asdict())


def _load_sides(folder: Path) -> list[Embeddings]:
    sides = []
    for name in _SIDES:
        with np.load(folder / f"{name}.npz") as arrays:
            sides.append(Embeddings(**arrays))
    return sides


def _as_model(folder: Path, lines: list[str], order: int, encoder: Encoder | None = None) -> None:
    NgramModel.build(lines, folder / "model", order, encoder)


class Components:
    def __init__(self, stages: Stages, settings: Settings):
        self.stages, self.settings = stages, settings

    def text(self, name: str, lines: list[str]) -> Path:
        return self.stages.get(name, lines, partial(write_text, lines=lines))

    def half(self, text: Path, which: int) -> Path:
        """Halves that share no sentence. Neighbouring sentences stay together, as documents do."""

        def build(folder: Path) -> dict[str, Any]:
            return write_text(
                folder, (line for i, line in enumerate(read_text(text)) if i // 20 % 2 == which)
            )

        return self.stages.get("half", [text, which], build)

    def sample(self, text: Path) -> Path:
        size = self.settings.synthetic

        def build(folder: Path) -> dict[str, Any]:
            lines = read_text(text)
            return write_text(folder, Random(self.settings.seed).sample(lines, min(size or 0, len(lines))))

        return self.stages.get("sample", [text, size, self.settings.seed], build) if size else text

    def noised(self, text: Path, noiser: Noiser) -> Path:
        files = [*noiser.settings.confusions.values(), *filter(None, [noiser.settings.words])]
        inputs = [text, noiser.settings.model_dump(mode="json"), list(map(file_digest, files))]
        return self.stages.get(
            "noise", inputs, lambda folder: write_text(folder, noised(read_text(text), noiser))
        )

    def preprocessor(self, texts: list[Path]) -> Path:
        usual = _MERGES_SPACED if get_language(self.settings.language).spaced else _MERGES_UNSPACED
        merges = usual if self.settings.merges is None else self.settings.merges
        return self.stages.get(
            "preprocessing",
            [texts, merges],
            lambda folder: Preprocessor.train(read_text(*texts), merges).save(folder),
        )

    def pieces(self, text: Path, preprocessor: Path) -> Path:
        def build(folder: Path) -> dict[str, Any]:
            encode = Preprocessor.load(preprocessor).encode
            return write_text(folder, (" ".join(encode(line.split())) for line in read_text(text)))

        return self.stages.get("pieces", [text, preprocessor], build)

    def language_model(self, texts: list[Path]) -> Path:
        order = self.settings.order
        return (
            self.stages.get("lm", [texts, order], lambda folder: _as_model(folder, read_text(*texts), order))
            / "model"
        )

    def class_model(self, texts: list[Path]) -> Path:
        def build(folder: Path) -> None:
            lines = read_text(*texts)
            _as_model(
                folder, lines, self.settings.class_order, Encoder(classes=word_classes(lines, self.settings))
            )

        options = self.settings.only("classes", "class_order", "min_count", "epochs", "seed")
        return self.stages.get("class-lm", [texts, options], build) / "model"

    def embeddings(self, source: Path, target: Path) -> Path:
        """Both sides are one language, so the source's vectors start from the target's."""

        def build(folder: Path) -> dict[str, Any]:
            texts, vocabulary = [read_text(source), read_text(target)], Vocabulary()
            corpora = [vocabulary.encode(lines, grow=True) for lines in texts]
            clean, words = train_words(texts[1], self.settings), vocabulary.words()
            models = train_words(texts[0], self.settings, clean), clean
            sides = [embed_phrases(*each, words, self.settings) for each in zip(models, corpora, strict=True)]
            vocabulary.save(folder / "words.txt")
            _save_sides(folder, sides)
            return {"phrases": [len(side.phrases) for side in sides]}

        options = self.settings.only("dimensions", "vocabulary", "min_count", "epochs", "seed")
        return self.stages.get("embeddings", [source, target, options], build)

    def mapped(self, embeddings: Path) -> Path:
        def build(folder: Path) -> None:
            source, target = _load_sides(embeddings)
            counts, identical = (source.word_count, target.word_count), None
            if self.settings.mapping == "identical":
                words = source.phrases[: counts[0], 0], target.phrases[: counts[1], 0]
                identical = np.intersect1d(*words, return_indices=True)[1:]
                if not len(identical[0]):
                    raise InputError(
                        "the two sides have no frequent word in common; are they in one language?"
                    )
            vectors = map_spaces(source.vectors, target.vectors, counts, identical, self.settings.seed)
            _save_sides(
                folder, [Embeddings(source.phrases, vectors[0]), Embeddings(target.phrases, vectors[1])]
            )
            shutil.copy(embeddings / "words.txt", folder)

        return self.stages.get("mapping", [embeddings, self.settings.only("mapping", "seed")], build)

    def induced_table(self, mapped: Path, backward: bool) -> Path:
        sizes = self.settings.neighbours, self.settings.relatives

        def build(folder: Path) -> dict[str, Any]:
            source, target = _load_sides(mapped)[:: -1 if backward else 1]
            table, temperature = induce(read_lines(mapped / "words.txt"), source, target, *sizes)
            table.save(folder)
            return {"temperature": temperature, "pairs": len(table.target_of)}

        return self.stages.get("induced-table", [mapped, backward, sizes], build)

    def extracted_table(self, sources: list[Path], targets: list[Path]) -> Path:
        fewest, most = self.settings.length

        def fits(line: str) -> bool:
            pieces = len(line.split())
            return fewest <= pieces - line.count(f"{JOINER} ") <= most and pieces <= 4 * most

        def build(folder: Path) -> dict[str, Any]:
            pairs = [
                p for p in zip(read_text(*sources), read_text(*targets), strict=True) if all(map(fits, p))
            ]
            train_table([p[0] for p in pairs], [p[1] for p in pairs], self.settings.phrase_length, folder)
            return {"sentences": len(pairs)}

        options = self.settings.only("length", "phrase_length")
        return self.stages.get("extracted-table", [sources, targets, options], build)
