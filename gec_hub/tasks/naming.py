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


def read_named(
    name: str,
    data_dir: StrPath | None = None,
    *,
    split: str | None = None,
    usual: str | None = None,
    plain: bool = False,
    **options: Any,
) -> Iterator[Example]:
    """A task, `CORPUS[:CONFIG][:SPLIT]`, or a file, which with `plain` may be sentences without corrections.

    Where the name has no split, `split` is read; failing that the `usual` one, or the copy's only one.
    """
    corpus, *parts = name.split(":")
    if name in TASKS and not split:
        return read(*TASKS[name].corpus, data_dir, **options)
    if corpus not in CORPORA:
        plain = (
            plain and is_file(name) and not options.get("references") and format_of(Path(name)) == "parallel"
        )
        return read(name, "parallel" if plain else None, **options)
    known = CORPORA[corpus]
    has_config = len(parts) > 1 or (parts and (parts[0] in known.configs or known.config_for(parts[0])))
    config = parts.pop(0) if has_config else None
    if split := ":".join(parts) or split:
        usual = None
    if not usual:
        return read(corpus, config, split, data_dir, **options)
    source = open_source(corpus, config, data_dir, **options)
    held = source.splits()
    return source.locate(held[0] if len(held) == 1 else usual).examples()
