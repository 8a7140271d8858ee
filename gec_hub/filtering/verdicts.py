"""The filter's first pass: a verdict on each line, saved a block at a time so that no work is lost."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from gec_hub.filtering.pairs import Layout, Pair
from gec_hub.filtering.rules import REASONS, Rules
from gec_hub.formats.atomic import write_atomic
from gec_hub.lm import LanguageModel
from gec_hub.lm.surprisal import measures_of

VERDICT = np.dtype([("reason", "u1"), ("digest", "S16"), ("en", "<f4"), ("ja", "<f4")])
"""`en` and `ja` are fluency, higher being better. They and the digest are set only for kept pairs."""
CODES = {reason: code for code, reason in enumerate(REASONS)}
_STAMP = 16


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=_STAMP).digest()


class Judge:
    """`models` gives the model and the measure for each side that is scored."""

    def __init__(self, layout: Layout, rules: Rules, models: Mapping[str, tuple[LanguageModel, str]]):
        self.layout, self.rules, self.models = layout, rules, models

    def __call__(self, lines: Sequence[str]) -> np.ndarray:
        pairs = list(map(self.layout.parse, lines))
        reasons = [
            self.rules.reason(pair) if pair else "malformed" if line.strip() else "empty"
            for pair, line in zip(pairs, lines, strict=True)
        ]
        kept: list[Pair] = [
            pair for pair, reason in zip(pairs, reasons, strict=True) if pair and reason == "kept"
        ]
        verdicts = np.zeros(len(lines), VERDICT)
        verdicts["reason"] = [CODES[reason] for reason in reasons]
        places = verdicts["reason"] == CODES["kept"]
        verdicts["digest"][places] = [_digest(f"{pair.en}\t{pair.ja}") for pair in kept]
        for side, (model, measure) in self.models.items():
            scores = model.score([getattr(pair, side) for pair in kept])
            verdicts[side][places] = measures_of(model, scores).fluency(measure)
        return verdicts


class Blocks:
    """A file for each block, stamped with its lines' digest: a block that has changed is judged again."""

    def __init__(self, folder: Path):
        self.folder, self.count = folder, 0

    def _path(self, index: int) -> Path:
        return self.folder / f"{index:08}.verdicts"

    def ensure(self, index: int, lines: Sequence[str], judge: Judge) -> None:
        stamp, path = _digest("\n".join(lines)), self._path(index)
        if not (path.exists() and path.read_bytes().startswith(stamp)):
            write_atomic(path, stamp + judge(lines).tobytes())

    def __iter__(self) -> Iterator[np.ndarray]:
        return (np.fromfile(self._path(index), VERDICT, offset=_STAMP) for index in range(self.count))
