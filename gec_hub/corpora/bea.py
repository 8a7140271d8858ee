"""What FCE and W&I+LOCNESS share as BEA-2019 releases: the JSON essays and the terms."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_hub.core import Edit, Example, InputError, Reference
from gec_hub.corpora.corpus import Report
from gec_hub.corpora.readers import json_records
from gec_hub.corpora.repair import repair

HOMEPAGE = "https://www.cl.cam.ac.uk/research/nl/bea2019st/"
LICENCE = "Non-commercial research and education only; not transferable"
CITATION = (
    "Christopher Bryant, Mariano Felice, Øistein E. Andersen and Ted Briscoe. 2019. The BEA-2019 Shared "
    "Task on Grammatical Error Correction. BEA."
)
_NAMES = {"l1": "first_language", "cefr": "level"}


def read_essays(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for path in paths:
        for line, record in json_records(path):
            try:
                id, text, annotations = record.pop("id"), record.pop("text"), record.pop("edits")
                references = tuple(
                    Reference(None, tuple(Edit(*fields[:4]) for fields in edits), annotator)
                    for annotator, edits in annotations
                )
            except (AttributeError, KeyError, TypeError, ValueError):
                raise InputError("expected an essay with `id`, `text` and `edits`", path, line) from None
            if "q" in record:  # An FCE id names a script, which answers two questions.
                id = f"{id}*{record['q']}"
            metadata = {_NAMES.get(key, key): value for key, value in record.items()}
            yield repair(Example(id, text, references, "en", "char", metadata), report)
