"""A versioned benchmark: a split, its segmentation and its official metrics."""

import hashlib
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any

from gec_hub.core import InputError
from gec_hub.corpora import locate
from gec_hub.corpora.copies import Located
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.metrics import Gold

logger = logging.getLogger(__name__)


def _content(path: Path) -> bytes:
    try:
        return "".join(iter_lines(path)).encode()
    except InputError:  # Some releases hold damaged characters.
        return path.read_bytes().removeprefix(b"\xef\xbb\xbf")


def content_digest(paths: Sequence[Path]) -> str:
    """Of the files' text end to end, whatever its encoding, line endings and spacing."""
    digest = hashlib.sha256()
    for path in paths:
        digest.update(_content(path).translate(None, b" \t\r\n"))
    return digest.hexdigest()[:16]


@dataclass(frozen=True)
class Task:
    """The first of `metrics` is the official one. `hypothesis` says what a system's file must hold.

    `size` and `digest`, where it is known, keep a partial or altered copy from passing for the benchmark.
    """

    name: str
    language: str
    corpus: tuple[str, str, str]
    """The corpus, its config and its split."""
    size: int
    digest: str | None = None
    _: KW_ONLY
    read_gold: Callable[[Located], Gold]
    metrics: Mapping[str, Mapping[str, Any]]
    hypothesis: str
    gold_files: int | None = None
    """How many of the split's files hold the gold, if not all."""
    size_is_verified: bool = True
    """Whether the size was counted on the real file or is stated by its owner. If not, it refuses nothing."""
    remarks: Mapping[str, str] = field(default_factory=dict)
    unsegmented: bool = False
    """Whether systems see the sources without the gold's word boundaries."""
    if_missing: str = ""
    version: int = 1

    def gold(self, data_dir: StrPath | None = None) -> Gold:
        """The gold exactly as distributed: nothing is repaired."""
        try:
            located = locate(*self.corpus, data_dir)
        except InputError as error:
            raise InputError(f"{error.message} {self.if_missing}".strip(), error.path) from None
        remedy = "fetch the whole release, or score against this copy with --gold, or --source and --ref"
        if self.digest and content_digest(located.paths[: self.gold_files]) != self.digest:
            files = ", ".join(map(str, located.paths))
            raise InputError(f"{files}: not the official data of {self.name}, or only part of it; {remedy}")
        gold = self.read_gold(located).in_language(self.language)
        if len(gold.sources) != self.size:
            sizes = f"this copy has {len(gold.sources):,} sentences, and {self.name} has {self.size:,}"
            if self.size_is_verified:
                raise InputError(f"{sizes}; {remedy}", located.paths[0])
            logger.warning(f"{located.paths[0]}: {sizes} by an unverified count; it is scored as it is")
        return gold

    def source_lines(self, data_dir: StrPath | None = None) -> list[str]:
        """What a system is given, one line for each sentence. CGED's lines start with the unit's id."""
        gold = self.gold(data_dir)
        if gold.diagnoses and gold.ids:
            return [f"(sid={id})\t{source}" for id, source in zip(gold.ids, gold.sources, strict=True)]
        return ["".join(source.split()) for source in gold.sources] if self.unsegmented else gold.sources
