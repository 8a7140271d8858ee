"""A `datasets` builder over one split of a corpus or one user's file."""

import hashlib
import logging
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import datasets
from datasets.builder import Key
from datasets.exceptions import DatasetGenerationError

from gec_hub.core import GecError, InputError
from gec_hub.corpora import Report, prepare
from gec_hub.corpora.archives import stamp
from gec_hub.corpora.copies import Located, summary
from gec_hub.hub.datasets_schema import features, to_tables

logger = logging.getLogger(__name__)


class Preparation(NamedTuple):
    """`corpora.prepare`'s filters, which run only if one is set, and the optional columns."""

    max_length: int | None = None
    max_distance: int | None = None
    drop_unchanged: bool = False
    deduplicate: bool = False
    labels: bool = False
    readings: bool = False

    def tables(self, located: Located, report: Report) -> Iterator[Any]:
        examples = located.examples(report)
        filters = {key: value for key, value in self._asdict().items() if key not in ("labels", "readings")}
        if any(value is not None and value is not False for value in filters.values()):
            examples = prepare(examples, **filters, report=report)
        table = None
        for table in to_tables(examples, features(self.labels, self.readings).arrow_schema):
            yield table
        if table is None:
            raise InputError(f"{located.label} has no rows; check the config and any filters")


@cache
def _code_digest() -> bytes:
    """Of everything that shapes rows, so that a changed reader never meets its old cache."""
    digest = hashlib.sha256()
    for package in ("core", "text", "formats", "corpora", "hub"):
        for file in sorted(files(f"gec_hub.{package}").iterdir(), key=lambda file: file.name):
            if file.is_file():
                digest.update(file.read_bytes())
    return digest.digest()


class SplitBuilder(datasets.ArrowBasedBuilder):
    """Its cache is keyed by the raw files, the code and `options`, the reader's settings."""

    def __init__(
        self,
        located: Located,
        name: str,
        config: str,
        split: str,
        preparation: Preparation,
        options: object = None,
        cache_dir: str | None = None,
    ):
        self._located, self._split, self._preparation = located, split, preparation
        self._generated = False
        key = repr([split, preparation, options, *map(stamp, located.paths)]).encode()
        digest = hashlib.sha256(_code_digest() + key).hexdigest()[:20]
        super().__init__(cache_dir=cache_dir, dataset_name=f"gec_hub_{name}", config_name=config, hash=digest)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(features=features(self._preparation.labels, self._preparation.readings))

    def _split_generators(self, dl_manager: object) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(self._split)]

    def _generate_tables(self) -> Iterator[tuple[Key, Any]]:
        report, self._generated = Report(), True
        for number, table in enumerate(self._preparation.tables(self._located, report)):
            yield Key(0, number), table
        self.info.description = summary(report)

    def load(self, split: str) -> datasets.Dataset:
        """`split` may slice, as in `train[:10%]`. The description says what was repaired or dropped."""
        try:
            self.download_and_prepare()
        except DatasetGenerationError as error:
            if isinstance(error.__cause__, GecError):
                raise error.__cause__ from None
            raise
        if self.info.description and not self._generated:
            logger.warning(f"{self._located.label}: {self.info.description}")
        return self.as_dataset(split)
