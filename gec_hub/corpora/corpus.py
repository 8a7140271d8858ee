"""How a corpus is declared: its provenance, its files, and the function that reads them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gec_hub.core import Example, InputError

Report = Counter[str]
"""How many records were repaired or dropped, by reason."""

Reader = Callable[[Sequence[Path], Report], Iterator[Example]]


class Download(NamedTuple):
    url: str
    sha256: str | None = None

    @property
    def name(self) -> str:
        return self.url.rsplit("/", 1)[-1]


def github(repository: str, commit: str) -> str:
    """The address of a repository's files at one commit. A branch would move."""
    return f"https://raw.githubusercontent.com/{repository}/{commit}"


class Split(NamedTuple):
    """`files` are glob patterns for the ends of paths. `other_layouts` hold the same rows in other files.

    `rows` is the size of the whole split, where it is known. A split that its config's downloads lack is
    not `downloadable`.
    """

    reader: Reader
    files: tuple[str, ...]
    rows: int | None = None
    other_layouts: tuple[tuple[str, ...], ...] = ()
    downloadable: bool = True

    @property
    def layouts(self) -> tuple[tuple[str, ...], ...]:
        return (self.files, *self.other_layouts)


class Config(NamedTuple):
    """One view of a corpus. With no `downloads`, users bring the files."""

    description: str
    splits: Mapping[str, Split]
    downloads: tuple[Download, ...] = ()


class Corpus(NamedTuple):
    """Where a corpus comes from, and how its files are read.

    Args:
        name: What commands and recipes call it.
        title: Its full name.
        languages: The codes of its languages.
        homepage: Its owner's page.
        licence: Its terms, in a few words.
        citation: What to cite.
        configs: Its views by name, the default first.
        decisions: What the conversion decides, for its card.
        archives: Patterns for the owner's archives, beyond the names of the downloads.
        access: How to get what cannot be downloaded, if not by applying at the homepage.
        config_for: Makes the configs that are too many to list.
        markdown: Whether its sentences hold inline code in backticks.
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
    access: str | None = None
    config_for: Callable[[str], Config | None] = lambda name: None
    markdown: bool = False

    def config(self, name: str) -> Config:
        config = self.configs.get(name) or self.config_for(name)
        if config is None:
            raise InputError(f"{self.name} has no config {name!r}; choose from {', '.join(self.configs)}")
        return config

    @property
    def how_to_get(self) -> str:
        return self.access or f"apply for it at {self.homepage}"

    @property
    def gated(self) -> bool:
        return not any(config.downloads for config in self.configs.values())
