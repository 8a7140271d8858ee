"""Data named in one word, as commands take it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gec_hub.core import Example
from gec_hub.corpora import CORPORA, read
from gec_hub.corpora.loading import is_file, open_source
from gec_hub.corpora.own import format_of
from gec_hub.formats.lines import StrPath
from gec_hub.tasks.registry import TASKS


def read_named(name: str, split: str, data_dir: StrPath | None = None, **options: Any) -> Iterator[Example]:
    """A task, `CORPUS[:CONFIG][:SPLIT]`, or a file, which may be plain sentences with no corrections.

    `split` is read where the name gives none, unless the copy has just one.
    """
    corpus, *parts = name.split(":")
    if name in TASKS:
        return read(*TASKS[name].corpus, data_dir, **options)
    if corpus not in CORPORA:
        plain = is_file(name) and not options.get("references") and format_of(Path(name)) == "parallel"
        return read(name, "parallel" if plain else None, **options)
    has_config = len(parts) > 1 or (
        parts and (parts[0] in CORPORA[corpus].configs or CORPORA[corpus].config_for(parts[0]))
    )
    source = open_source(corpus, parts.pop(0) if has_config else None, data_dir, **options)
    if not parts and split not in (held := source.splits()) and len(held) == 1:
        split = held[0]
    return source.locate(":".join(parts) or split).examples()
