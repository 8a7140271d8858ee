"""Grammatical error correction: exact scores, corpora, models and shared tasks.

These names are the public interface. Each is imported on first use, so that scoring a file never pays for
a model's libraries.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from gec_hub.core import (
    Corrector,
    Detector,
    Edit,
    Example,
    GecError,
    InputError,
    Reference,
    Result,
    Score,
    apply_edits,
)
from gec_hub.core.extras import naming_extras
from gec_hub.core.version import __version__

if TYPE_CHECKING:
    from gec_hub import corpora, leaderboard, lm, retrieval, spelling
    from gec_hub.combination import combine
    from gec_hub.documents import Correction, Proofreader
    from gec_hub.evaluation import evaluate
    from gec_hub.hub.datasets import load_dataset
    from gec_hub.hub.pipelines import pipeline
    from gec_hub.meta import meta_evaluate
    from gec_hub.metrics import Gold, Scorer, paired_p
    from gec_hub.noise import Noiser
    from gec_hub.systems import load, model_folder
    from gec_hub.systems.composite import compose
    from gec_hub.tasks import get_task
    from gec_hub.tasks.scoring import score
    from gec_hub.training.run import train

__all__ = [
    "Correction",
    "Corrector",
    "Detector",
    "Edit",
    "Example",
    "GecError",
    "Gold",
    "InputError",
    "Noiser",
    "Proofreader",
    "Reference",
    "Result",
    "Score",
    "Scorer",
    "__version__",
    "apply_edits",
    "combine",
    "compose",
    "corpora",
    "evaluate",
    "get_task",
    "leaderboard",
    "lm",
    "load",
    "load_dataset",
    "meta_evaluate",
    "model_folder",
    "paired_p",
    "pipeline",
    "retrieval",
    "score",
    "spelling",
    "train",
]

_HOMES = {
    "Correction": "documents",
    "Gold": "metrics",
    "Noiser": "noise",
    "Proofreader": "documents",
    "Scorer": "metrics",
    "combine": "combination",
    "compose": "systems.composite",
    "evaluate": "evaluation",
    "get_task": "tasks",
    "load": "systems",
    "load_dataset": "hub.datasets",
    "meta_evaluate": "meta",
    "model_folder": "systems",
    "paired_p": "metrics",
    "pipeline": "hub.pipelines",
    "score": "tasks.scoring",
    "train": "training.run",
}

if not TYPE_CHECKING:  # A type checker would take any misspelt name for one of these.

    @naming_extras()
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'gec_hub' has no attribute {name!r}")
        return resolve_name(f"gec_hub.{_HOMES[name]}:{name}" if name in _HOMES else f"gec_hub.{name}:")


def __dir__() -> list[str]:
    return __all__
