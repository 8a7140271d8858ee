"""ChERRANT's thesaurus and confusion list. Their terms are unstated, so they are fetched, not shipped."""

import hashlib
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath

_FILES = {
    "cilin.txt": "d4c707f5d895e00f2223547582f1c2cd8f5888a7cc0d0f687fc28a510b77a6bb",
    "confusion_dict.txt": "aafa202dc451fb79a0a2cfc77b965009daa39d0cedd03e25074c1a35b7ac67b2",
}


class Tables(NamedTuple):
    classes: Mapping[str, str]
    """Each character's code in the Cilin thesaurus."""
    confusions: Mapping[str, str]
    """The characters that each may be confused with, between spaces."""


def _text(path: Path, encoding: str) -> str:
    """Git may have changed the line ends, and nothing else may differ."""
    data = path.read_bytes().replace(b"\r\n", b"\n")
    forms = (data, data.replace(b"\n", b"\r\n"))
    if all(hashlib.sha256(form).hexdigest() != _FILES[path.name] for form in forms):
        raise InputError("this is not ChERRANT's table of that name; replace or remove it", path)
    return data.decode(encoding)


@cache
def _read(thesaurus: Path, confusions: Path) -> Tables:
    """A later line replaces an earlier one, and only ASCII spaces separate words."""
    entries = (line.strip().split(" ") for line in _text(thesaurus, "gbk").split("\n"))
    classes = {word: code for code, *words in entries for word in words if len(word) == 1}
    rows = (line.partition(" ") for line in _text(confusions, "utf-8").split("\n"))
    return Tables(classes, {character: others for character, _, others in rows})


def load_tables(data_dir: StrPath | None = None) -> Tables:
    """From the download cache, from under `data_dir` or GEC_HUB_DATA, or else from MuCGEC's repository."""
    from gec_hub.corpora.corpus import Download
    from gec_hub.corpora.download import fetch, folder_of
    from gec_hub.corpora.mucgec import CORPUS, SITE
    from gec_hub.corpora.search import Tree

    downloads = [Download(f"{SITE}/scorers/ChERRANT/data/{name}", sha256) for name, sha256 in _FILES.items()]
    cached = [folder_of(download) / download.name for download in downloads]
    if not all(path.exists() for path in cached):
        for place in filter(None, (data_dir, os.environ.get("GEC_HUB_DATA"))):
            if found := Tree([Path(place).expanduser()], CORPUS.archives).find(list(_FILES)):
                return _read(*found)
        for download in downloads:
            fetch(download)
    return _read(*cached)
