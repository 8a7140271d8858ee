"""Chinese spelling check, as SIGHAN-2015 scored it and as later papers do."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import numpy as np

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath
from gec_hub.formats.sighan import parse_sighan, respelled
from gec_hub.formats.units import texts_for
from gec_hub.metrics.gold import Gold, digest
from gec_hub.metrics.hypothesis import Checked, describe_lines
from gec_hub.metrics.levels import LevelMetric, Table, Tally

Variant = Literal["official", "strict", "pycorrector", "character", "wang2019"]
Changes = Mapping[float, str]
"""What stands at each changed position. An insertion lies halfway between two."""


def read_gold(lines: Sequence[str], name: StrPath, sources: Sequence[str] | None = None) -> Gold:
    """From a truth file's lines, and those of the input file if there is one."""
    truth = parse_sighan(lines, name)
    texts = texts_for(list(truth), sources) if sources else [""] * len(truth)
    gold = Gold.from_text(texts, map(respelled, texts, truth.values()), as_is=True, language="zh")
    gold.ids, gold.spellings = list(truth), list(truth.values())
    return gold


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _changes(source: str, text: str) -> Changes:
    """White space counts as a position where a text keeps the source's, and is otherwise passed over."""
    if text == source:
        return {}
    places: Sequence[int] = range(len(source))
    if len(text) != len(source) or len(text.split()) > len(source.split()):
        places = [place for place, character in enumerate(source) if not character.isspace()]
        source, text = _unspaced(source), _unspaced(text)
    if len(text) == len(source):
        return {place: new for place, old, new in zip(places, source, text, strict=True) if old != new}
    from rapidfuzz.distance import Levenshtein

    changes: dict[float, str] = {}
    for step in Levenshtein.editops(source, text):
        at = step.src_pos
        place = (places[at - 1] + 0.5 if at else -0.5) if step.tag == "insert" else places[at]
        changes[place] = changes.get(place, "") + ("" if step.tag == "delete" else text[step.dest_pos])
    return changes


def _sentence_tallies(said: Changes, wanted: Changes, variant: Variant) -> list[Tally]:
    detected = bool(wanted) and said.keys() == wanted.keys()
    # The official program accepts a character that is right anywhere in the passage.
    anywhere = variant == "official" and set(said.values()) <= set(wanted.values())
    false_alarm = bool(said and not wanted)
    return [
        Tally(
            tp=right,
            fp=bool(said) and not right if variant == "strict" else false_alarm,
            fn=bool(wanted) and not right,
            tn=not (said or wanted),
            answers=1,
            false_alarms=false_alarm,
        )
        for right in (detected, detected and (said == wanted or anywhere))
    ]


def _character_tallies(said: Changes, wanted: Changes, variant: Variant) -> list[Tally]:
    found = said.keys() & wanted.keys()
    right = sum(said[place] == wanted[place] for place in found)
    detection = Tally(len(found), len(said) - len(found), len(wanted) - len(found))
    if variant == "character":
        return [detection, Tally(right, len(said) - right, len(wanted) - right)]
    proposed = {said[place] for place in found}
    missed = sum(character not in proposed for character in wanted.values()) if found else 0
    return [detection, Tally(right, len(found) - right, missed)]


class Sighan(LevelMetric):
    """F1 on passages (`official`, `strict`, `pycorrector`) or on characters (`character`, `wang2019`)."""

    name = "sighan"

    def __init__(
        self,
        gold: Gold,
        *,
        variant: Annotated[Variant, "whose rules to count by"] = "official",
        level: Annotated[Literal["detection", "correction"], "the level that ranks"] = "correction",
    ):
        self.levels = ("correction",) if variant == "pycorrector" else ("detection", "correction")
        if level not in self.levels:
            raise InputError(f"the variant {variant} has only the correction level")
        super().__init__(gold, f"SIGHAN {variant} {level} F1")
        self.variant, self.level = variant, level
        self.counts_sentences = variant not in ("character", "wang2019")
        self.truth: Sequence[Changes]
        if gold.spellings is not None:
            self.truth = list(map(dict, gold.spellings))
        elif all(len(texts) == 1 for texts in gold.references):
            self.truth = [_changes(s, text) for s, (text,) in zip(gold.sources, gold.references, strict=True)]
        else:
            raise InputError("the sighan metric takes one reference for each sentence", gold.name)
        truth = [sorted(changes.items()) for changes in self.truth]
        self.options |= {"variant": variant, "level": level, "gold": digest((gold.sources, truth)), "refs": 1}

    def notes(self, checked: Checked) -> Sequence[str]:
        rows = zip(self.gold.sources, checked.hypotheses, self.gold.references, strict=True)
        resized = [
            index
            for index, (source, text, references) in enumerate(rows)
            if len(text) != len(source) and len(_unspaced(text)) not in map(len, map(_unspaced, references))
        ]
        if not resized or self.variant == "pycorrector":
            return ()
        return [
            f"{describe_lines(resized)}: characters added or removed, which SIGHAN's files cannot express; "
            "each counts as a wrong change"
        ]

    def statistics(self, checked: Checked) -> Table:
        answers: Sequence[Changes]
        if checked.spellings is not None:
            answers = list(map(dict, checked.spellings))
        elif any(self.gold.sources):
            answers = list(map(_changes, self.gold.sources, checked.hypotheses))
        else:
            raise InputError("corrected text needs its sources; give SIGHAN's input file as --source")
        tallies = _sentence_tallies if self.counts_sentences else _character_tallies
        rows = [tallies(said, wanted, self.variant) for said, wanted in zip(answers, self.truth, strict=True)]
        return np.array(rows, np.int64)[:, -len(self.levels) :]
