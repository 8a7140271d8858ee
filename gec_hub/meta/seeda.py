"""SEEDA (Kobayashi et al. 2024): people's rankings of fifteen systems on 391 sentences of CoNLL-2014."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from gec_hub.core import GecError, InputError
from gec_hub.corpora.corpus import Download
from gec_hub.corpora.download import fetch, folder_of
from gec_hub.corpora.search import Tree
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.meta.judgments import Judgments, Setting, preferences_of
from gec_hub.meta.tables import number
from gec_hub.metrics import Gold
from gec_hub.metrics.green import published_references
from gec_hub.metrics.hypothesis import without_blank_end
from gec_hub.tasks import get_task

logger = logging.getLogger(__name__)

_DOWNLOAD = Download("https://github.com/tmu-nlp/SEEDA/archive/0c6c07f.zip")
_HUMAN = {"trueskill": "TS", "expected_wins": "EW"}
_JUDGES = {"E": "edit", "S": "sent"}
_LEFT_OUT = {"base": {"GPT-3.5", "INPUT", "REF-F"}, "+fluency": {"INPUT"}}

_Ranking = tuple[int, dict[str, float]]


def _folder(data_dir: StrPath | None) -> Path:
    place = data_dir or os.environ.get("GEC_HUB_DATA")
    wanted = ["data/judgments_sent.xml"]
    found = Tree([Path(place).expanduser()], ["SEEDA*.zip"]).find(wanted) if place else None
    if not found and not data_dir:
        fetch(_DOWNLOAD)
        found = Tree([folder_of(_DOWNLOAD)]).find(wanted)
    if not found:
        raise InputError(
            "SEEDA is not here; get it from https://github.com/tmu-nlp/SEEDA, or leave out --data-dir", place
        )
    return found[0].parents[1]


def _rankings(path: Path) -> list[_Ranking]:
    """Each with its line number in CoNLL-2014."""
    try:
        return [
            (
                int(item.attrib["src-id"]),
                {name: -int(each.attrib["rank"]) for each in item for name in each.attrib["system"].split()},
            )
            for item in ElementTree.parse(path).iter("ranking-item")
        ]
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise InputError(f"these are not SEEDA's rankings ({error}); get the file again", path) from None


def _gold(folder: Path, sources: Sequence[str], lines: Sequence[int], data_dir: StrPath | None) -> Gold:
    """CoNLL-2014's edits of these sentences; failing that, reference text that lies beside them."""
    try:
        blocks = get_task("conll2014").gold(data_dir).blocks
    except GecError:
        if not (columns := [read_lines(path) for path in sorted(folder.glob("references/*.txt"))]):
            raise
        logger.warning("CoNLL-2014 is not under --data-dir, so gold edits are extracted from the references")
        return Gold.from_text(sources, zip(*columns, strict=True), as_is=True)
    gold = Gold.from_blocks(blocks[line - 1] for line in lines)
    gold.given_text = published_references(gold)
    return gold


def read_seeda(
    data_dir: StrPath | None = None, human: Literal["trueskill", "expected_wins"] = "trueskill"
) -> Judgments:
    """The four settings: judged by edits (E) or by sentences (S), without and with the two fluent systems.

    Without `data_dir` it is downloaded. `human` is how people's rankings were made into systems' scores.
    """
    if human not in _HUMAN:
        raise InputError(f"unknown human scores {human!r}; choose from {', '.join(_HUMAN)}")
    folder = _folder(data_dir)
    files = {path.stem: path for path in folder.glob("outputs/subset/*.txt")}
    outputs = {name: read_lines(files[name]) for name in sorted(files)}
    sources, settings = without_blank_end(outputs.get("INPUT", [])), []
    for letter, kind in _JUDGES.items():
        rankings, path = (
            _rankings(folder / f"data/judgments_{kind}.xml"),
            folder / f"scores/human/{_HUMAN[human]}_{kind}.txt",
        )
        scores = [
            number(text, path, line) for line, text in enumerate(without_blank_end(read_lines(path)), 1)
        ]
        index = {line: at for at, line in enumerate(sorted({line for line, _ in rankings}))}
        if len(scores) != len(outputs) or len(index) != len(sources):
            raise InputError(
                "the files in outputs/subset are not those that were judged; get SEEDA again", folder
            )
        for name, left_out in _LEFT_OUT.items():
            kept = {
                system: score for system, score in zip(outputs, scores, strict=True) if system not in left_out
            }
            pairs = (pair for line, ranks in rankings for pair in preferences_of(index[line], ranks))
            preferences = [pair for pair in pairs if pair.better in kept and pair.worse in kept]
            settings.append(Setting(f"{letter} {name}", kept, preferences))
    return Judgments(sources, outputs, settings, lambda: _gold(folder, sources, list(index), data_dir), True)
