"""From a split's files to its gold, with nothing repaired."""

import json
from contextlib import suppress
from itertools import chain

from gec_hub.core import InputError
from gec_hub.core.version import __version__
from gec_hub.corpora import Report
from gec_hub.corpora.copies import Located
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.cache import cache_folder
from gec_hub.formats.m2 import read_m2, to_annotations
from gec_hub.metrics import Gold, load_gold


def m2(located: Located) -> Gold:
    return Gold.from_blocks(chain.from_iterable(map(read_m2, located.paths)), located.paths[0])


def parallel(located: Located) -> Gold:
    return load_gold("gleu", source=located.paths[0], refs=located.paths[1:], as_is=True)


def one_file(metric: str, located: Located) -> Gold:
    return load_gold(metric, located.paths[0])


def annotators(located: Located) -> Gold:
    """One M2 file for each annotator. One who left a sentence alone has a noop, which these files lack."""
    files = [list(read_m2(path)) for path in located.paths]
    blocks = []
    for versions in zip(*files, strict=True):
        lines = [
            line._replace(annotator=number, line=0)
            for number, block in enumerate(versions)
            for line in block.annotations or to_annotations((), ())
        ]
        blocks.append(versions[0]._replace(annotations=tuple(lines)))
    return Gold.from_blocks(blocks, located.paths[0].parent)


def truth(metric: str, located: Located) -> Gold:
    """An input file and a truth file, which share their ids."""
    return load_gold(metric, located.paths[1], located.paths[0])


def pairs(located: Located) -> Gold:
    """Text and categories. A corpus's edits are left out, since the official metrics align for themselves."""
    examples = list(located.reader(located.paths, Report()))
    references = [example.references[0].text or "" for example in examples]
    gold = Gold.from_text((example.source for example in examples), references, as_is=True)
    if any(example.metadata.get("category") for example in examples):
        gold.categorise(example.metadata.get("category") or "none" for example in examples)
    return gold


def jwtd(located: Located) -> Gold:
    if ".pairs" in located.paths[0].name:
        raise InputError("this is an excerpt of JWTD; fetch the whole release", located.paths[0])
    return pairs(located)


def tocfl_flags(located: Located) -> Gold:
    """Splitting the whole corpus takes longer than scoring, so the result is cached.

    The task has checked the files' content by now, so only the code can change it.
    """
    path = cache_folder() / "tasks" / f"tocfl-detection-{__version__}.json"
    with suppress(OSError, ValueError):
        return Gold.from_flags(*json.loads(path.read_bytes()))
    examples = list(located.reader(located.paths, Report()))
    columns = [e.source for e in examples], [bool(e.references[0].edits) for e in examples]
    with suppress(OSError):
        write_atomic(path, json.dumps(columns, ensure_ascii=False))
    return Gold.from_flags(columns[0], columns[1])
