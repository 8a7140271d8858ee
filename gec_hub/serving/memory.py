"""A corrector that many threads share, and that reads no sentence twice."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import blake2b
from threading import Lock

from gec_hub.core import Corrector, Detector, Edit, batched
from gec_hub.documents import Proofreader

SENTENCES = 20_000
_TURN = 8
"""How many sentences a request gets read before the next request has its turn."""

Sentences = Sequence[Sequence[str]]


class _Remembered:
    """Keeps the edits of the sentences used last, under a hash of their words."""

    def __init__(self, system: Corrector | Detector, predict: Callable[[Sentences], list[list[Edit]]]):
        self.language, self.unit, self._predict = system.language, system.unit, predict
        self._known: OrderedDict[bytes, tuple[Edit, ...]] = OrderedDict()
        self._lock = Lock()
        # One thread runs the model, which keeps large buffers for every thread that it meets.
        self._worker = ThreadPoolExecutor(1)

    def _edits(self, sentences: Sentences) -> list[list[Edit]]:
        keys = [
            blake2b(" ".join(words).encode(errors="replace"), digest_size=16).digest() for words in sentences
        ]
        with self._lock:
            found = {key: self._known[key] for key in keys if key in self._known}
        new = {key: words for key, words in zip(keys, sentences, strict=True) if key not in found}
        for turn in batched(new, _TURN):
            found |= self._worker.submit(self._read, {key: new[key] for key in turn}).result()
        self._keep(found)
        return [list(found[key]) for key in keys]

    def _read(self, sentences: dict[bytes, Sequence[str]]) -> dict[bytes, tuple[Edit, ...]]:
        """An editor sends a document again before its last request is answered, so some may be known now."""
        with self._lock:
            found = {key: self._known[key] for key in sentences if key in self._known}
        if new := [key for key in sentences if key not in found]:
            found |= zip(new, map(tuple, self._predict([sentences[key] for key in new])), strict=True)
        self._keep(found)
        return found

    def _keep(self, found: dict[bytes, tuple[Edit, ...]]) -> None:
        with self._lock:
            for key, edits in found.items():
                self._known[key] = edits
                self._known.move_to_end(key)
            while len(self._known) > SENTENCES:
                self._known.popitem(last=False)


class _RememberedCorrector(_Remembered):
    correct = _Remembered._edits


class _RememberedDetector(_Remembered):
    detect = _Remembered._edits


def remembering(proofreader: Proofreader) -> Proofreader:
    system = proofreader.system
    if isinstance(system, Corrector):
        return Proofreader(_RememberedCorrector(system, system.correct))
    return Proofreader(_RememberedDetector(system, system.detect))
