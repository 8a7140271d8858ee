"""How a corpus is declared: its provenance, its files, and the function that reads them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gec_hub.core import Example

Report = Counter[str]
"""How many records were repaired or dropped, by reason."""

Reader = Callable[[Sequence[Path], Report], Iterator[Example]]


class Download(NamedTuple):
    url: str
    sha256: str | None = None

    @property
    def name(self) -> str:
        return self.url.rsplit("/", 1)[-1]


class Split(NamedTuple):
    """`files` are glob patterns for the ends of paths. `other_layouts` hold the same rows in other files.

    `rows` is the size of the whole split, where it is known.
    """

    reader: Reader
    files: tuple[str, ...]
    rows: int | None = None
    other_layouts: tuple[tuple[str, ...], ...] = ()

    @property
    def layouts(self) -> tuple[tuple[str, ...], ...]:
        return (self.files, *self.other_layouts)


class Config(NamedTuple):
    """One view of a corpus. With no `downloads`, users bring the files."""

    description: str
    splits: Mapping[str, Split]
    downloads: tuple[Download, ...] = ()


class Corpus(NamedTuple):
    """`archives` are patterns for the owner's archives, beyond the names of the downloads.

    `config_for` makes the configs that are too many to list.
    """

    name: str
    title: str
    languages: tuple[str, ...]
    homepage: str
    licence: str
    citation: str
    configs: Mapping[str, Config]
    decisions: tuple[str, ...] = ()
    archives: tuple[str, ...] = ()
    config_for: Callable[[str], Config | None] = lambda name: None

    @property
    def gated(self) -> bool:
        return not any(config.downloads for config in self.configs.values())
