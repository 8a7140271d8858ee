"""From a split's files to its gold, with nothing repaired."""

import json
from contextlib import suppress
from itertools import chain

from gec_hub.core.version import __version__
from gec_hub.corpora import Report, cged
from gec_hub.corpora.archives import cache_folder
from gec_hub.corpora.copies import Located
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.m2 import read_m2
from gec_hub.metrics import Gold, load_gold


def m2(located: Located) -> Gold:
    return Gold.from_blocks(chain.from_iterable(map(read_m2, located.paths)), located.paths[0])


def parallel(located: Located) -> Gold:
    return load_gold("gleu", source=located.paths[0], refs=located.paths[1:], as_is=True)


def token_labels(located: Located) -> Gold:
    return load_gold("detection", gold=located.paths[0])


def diagnoses(located: Located) -> Gold:
    units, truth = cged.read_test(located.paths, Report())
    return Gold.from_cged(truth, units)


def pairs(located: Located) -> Gold:
    """Text and categories. A corpus's edits are left out, since the official metrics align for themselves."""
    examples = list(located.reader(located.paths, Report()))
    references = [example.references[0].text or "" for example in examples]
    categories = [example.metadata.get("category") or "none" for example in examples]
    return Gold.from_text((example.source for example in examples), references, categories, as_is=True)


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
