"""A saved system: its stages, its language models, and the table and weights of each iteration."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gec_hub import spelling as checkers
from gec_hub.core import Corrector, InputError
from gec_hub.documents import Stages
from gec_hub.formats.folders import Manifest
from gec_hub.formats.lines import StrPath
from gec_hub.lm import NgramModel
from gec_hub.smt.corrector import PhraseCorrector
from gec_hub.smt.decoder import OSM, Decoder
from gec_hub.smt.preprocessing import Preprocessor
from gec_hub.smt.settings import Settings
from gec_hub.smt.stages import NOTES
from gec_hub.smt.table import PhraseTable

MODEL_TYPE = "gec-smt"
MANIFEST = Manifest(MODEL_TYPE, "gec-hub smt train")

Spelling = StrPath | bool
"""A folder from `gec-hub spelling build`, True for the built-in English checker, or False for none."""


class Parts(NamedTuple):
    """The folders that one decoder reads, among the stages or in a saved system."""

    preprocessing: Path
    table: Path
    models: dict[str, Path]

    def decoder(self, beam: int, options: int) -> Decoder:
        table = PhraseTable.load(self.table)
        models = self.models | ({OSM: self.table / OSM} if table.operations.shape[1] else {})
        return Decoder(table, {name: NgramModel(path) for name, path in models.items()}, beam, options)


class Tuned(NamedTuple):
    parts: Parts
    weights: Mapping[str, float]
    folder: Path
    """The stage that tuned it."""


def checker_of(spelling: Spelling) -> Corrector | None:
    if isinstance(spelling, bool):
        return checkers.english() if spelling else None
    return checkers.load(spelling)


def save(
    folder: Path, iterations: Mapping[int, Tuned], best: int, settings: Settings, spelling: Spelling
) -> None:
    parts = iterations[best].parts
    copies = {"preprocessing": parts.preprocessing, **parts.models}
    copies |= {f"table-{number}": tuned.parts.table for number, tuned in iterations.items()}
    if not isinstance(spelling, bool):
        copies["spelling"] = Path(spelling)
    for name, source in copies.items():
        shutil.copytree(source, folder / name, ignore=shutil.ignore_patterns(NOTES))
    config = settings.only("language", "method", "beam", "options") | {
        "spelling": spelling if isinstance(spelling, bool) else "own",
        "models": list(parts.models),
        "iteration": best,
        "weights": {number: tuned.weights for number, tuned in iterations.items()},
    }
    MANIFEST.write(folder, config)


def _corrector(folder: Path, config: dict[str, Any], iteration: int, beam: int | None) -> PhraseCorrector:
    if str(iteration) not in config["weights"]:
        raise InputError(
            f"there is no iteration {iteration}; choose from {', '.join(config['weights'])}", folder
        )
    models = {name: folder / name for name in config["models"]}
    parts = Parts(folder / "preprocessing", folder / f"table-{iteration}", models)
    decoder = parts.decoder(config["beam"] if beam is None else beam, config["options"])
    weights = {name: float(config["weights"][str(iteration)][name]) for name in decoder.features}
    return PhraseCorrector(config["language"], Preprocessor.load(parts.preprocessing), decoder, weights)


def load_parts(
    folder: StrPath, iteration: int | None = None, spelling: Spelling | None = None, beam: int | None = None
) -> tuple[Corrector | None, PhraseCorrector]:
    """The spell checker, if any, and the corrector that follows it."""
    path, config = Path(folder), MANIFEST.read(folder)
    try:
        corrector = _corrector(path, config, config["iteration"] if iteration is None else iteration, beam)
        if spelling is None:
            spelling = path / "spelling" if config["spelling"] == "own" else bool(config["spelling"])
    except InputError:
        raise
    except (OSError, EOFError, IndexError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"this folder is damaged ({error}); copy or train it again", folder) from error
    return checker_of(spelling), corrector


def load(
    folder: StrPath, iteration: int | None = None, spelling: Spelling | None = None, beam: int | None = None
) -> Corrector:
    """By default, the iteration that did best on the tuning set, after its own spell checker."""
    checker, corrector = load_parts(folder, iteration, spelling, beam)
    return Stages(checker, corrector) if checker else corrector
