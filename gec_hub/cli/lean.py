"""Start-up savings for a verb in a process of its own."""

import gc
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from typing import Any

_SCORERS = ("score", "annotate", "check", "m2scorer", "errant_parallel", "errant_compare", "gleu")
UNUSED = {
    **dict.fromkeys(_SCORERS, ("torch", "scipy")),
    **dict.fromkeys(("correct", "detect"), ("spacy", "scipy", "sklearn")),
    **dict.fromkeys(("noise", "examples"), ("spacy",)),
}
"""What a verb does not use, though spaCy, Numba, transformers or LemmInflect import it if they find it."""


@contextmanager
def lean(unused: Collection[str]) -> Iterator[None]:
    """Hide those packages, and keep the collector from searching the libraries' objects again and again."""

    class Finder(PathFinder):
        @classmethod
        def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
            return None if name in unused else super().find_spec(name, path, target)

    sys.meta_path[:] = [Finder if finder is PathFinder else finder for finder in sys.meta_path]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(2_000_000)
    yield
    gc.freeze()
