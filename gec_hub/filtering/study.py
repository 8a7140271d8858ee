"""A study's folder: every figure for every pair of a corpus, and the sheets for its raters."""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sacrebleu.metrics import BLEU

from gec_hub import lm
from gec_hub.core import InputError, LimitError
from gec_hub.filtering.pairs import SIDES, Pair, find_layout, read_records, rereadable
from gec_hub.filtering.sets import check_size, rank_sets
from gec_hub.filtering.sheets import INSTRUCTIONS, write_sheet
from gec_hub.formats.folders import Manifest, new_folder
from gec_hub.formats.lines import StrPath, iter_lines
from gec_hub.lm.surprisal import DIRECTIONS, choose_measure, measure_lines

MANIFEST = Manifest("gec-fluency-study", "gec-hub fluency study")
MAX_PAIRS = 1_000_000


class Design(NamedTuple):
    en_model: StrPath
    ja_model: StrPath
    translator: str | None = None
    translations: StrPath | None = None
    """The Japanese side in English: a line for each line of the corpus after its header."""
    embedder: str | None = None
    language_codes: Sequence[str] | None = None
    """A multilingual translator's codes for Japanese and for English."""
    measure: str = "surprisal"
    """What the sets are ranked by."""
    sample: int | None = None
    set_size: int = 100
    raters: int = 3
    columns: Sequence[str] | None = None


class Study(NamedTuple):
    config: dict[str, Any]
    figures: dict[str, np.ndarray]
    """Such as `ja_tokens`, `en_surprisal`, `bleu` and `similarity`, for each pair."""
    rated: dict[str, tuple[int, str]]
    """The index and the set of each pair on the sheets, by id."""


def _sample(corpus: StrPath, design: Design) -> tuple[list[tuple[int, Pair]], int]:
    """The pairs with their line numbers, or a seeded sample of them, and the last pair's line."""
    layout = find_layout(corpus, design.columns)
    chosen: list[tuple[int, Pair]] = []
    rng, seen, last = random.Random(0), 0, 0
    for number, line in enumerate(read_records(corpus, layout), 1):
        pair = layout.parse(line)
        if line.strip() and not (pair and pair.en and pair.ja):
            raise InputError(
                "not a whole pair; run `gec-hub filter` first", corpus, number + bool(layout.header)
            )
        if pair is None or not pair.en:
            continue
        seen, last = seen + 1, number
        if design.sample is None or seen <= design.sample:
            chosen.append((number, pair))
        elif (slot := rng.randrange(seen)) < design.sample:
            chosen[slot] = number, pair
        if len(chosen) > MAX_PAIRS:
            raise LimitError(f"a study holds up to {MAX_PAIRS:,} pairs; take a --sample", corpus)
    return sorted(chosen), last


def _read_translations(path: StrPath, numbers: Sequence[int], lines: int) -> list[str]:
    wanted, found, count, last = set(numbers), [], 0, 0
    for count, text in enumerate(iter_lines(path), 1):
        found += [text] * (count in wanted)
        last = count if text.strip() else last
    if not last <= lines <= count:
        raise InputError(f"has {count:,} lines for the corpus's {lines:,}; give one translation a line", path)
    return found


def _adequacy(design: Design, pairs: Sequence[Pair], translations: list[str] | None) -> dict[str, np.ndarray]:
    english, japanese, figures = [pair.en for pair in pairs], [pair.ja for pair in pairs], {}
    if design.translator:
        from gec_hub.lm.translation import Translator

        translations = Translator(design.translator, *design.language_codes or ())(japanese)
    if translations:
        bleu, both = BLEU(effective_order=True), zip(translations, english, strict=True)
        figures["bleu"] = np.array([bleu.sentence_score(text, [reference]).score for text, reference in both])
    if design.embedder:
        from gec_hub.filtering.similarity import similarities

        figures["similarity"] = similarities(design.embedder, english, japanese)
    return figures


def _surprisal(design: Design, pairs: Sequence[Pair]) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    """Every measure of each side, and the name of each side's default."""
    figures: dict[str, np.ndarray] = {}
    defaults = {}
    for side, name in zip(SIDES, (design.en_model, design.ja_model), strict=True):
        model = lm.load(name)
        measures = measure_lines(model, [getattr(pair, side) for pair in pairs])
        figures |= {f"{side}_{field}": values for field, values in measures._asdict().items()}
        defaults[side] = choose_measure(model)
    return figures, defaults


def _write_pairs(
    path: Path, chosen: Sequence[tuple[int, Pair]], figures: dict[str, np.ndarray], sets: dict[int, str]
) -> None:
    with path.open("w", encoding="utf-8") as file:
        for index, (number, pair) in enumerate(chosen):
            own = {name: values[index].item() for name, values in figures.items()}
            record = {
                "id": f"p{number}",
                "set": sets.get(index),
                "en": pair.en,
                "ja": pair.ja,
                "figures": own,
            }
            file.write(json.dumps(record, ensure_ascii=False) + "\n")


def _write_sheets(folder: Path, rows: list[tuple[str, str, str]], raters: int) -> None:
    """Each rater sees the pairs in another order, and no sign of their set."""
    folder.mkdir()
    (folder / "instructions.txt").write_text(INSTRUCTIONS, "utf-8")
    for rater in range(1, raters + 1):
        write_sheet(folder / f"rater{rater}.csv", random.Random(rater).sample(rows, len(rows)))


def create_study(corpus: StrPath, out: StrPath, design: Design) -> None:
    """Score a corpus into a new folder: `pairs.jsonl` and `sheets/`."""
    with new_folder(out) as folder:
        with rereadable(corpus) as path:
            chosen, lines = _sample(path, design)
        numbers, pairs = [number for number, _ in chosen], [pair for _, pair in chosen]
        check_size(len(pairs), design.set_size)
        translations = (
            _read_translations(design.translations, numbers, lines) if design.translations else None
        )
        figures, defaults = _surprisal(design, pairs)
        figures |= _adequacy(design, pairs, translations)
        en, ja = (-DIRECTIONS[design.measure] * figures[f"{side}_{design.measure}"] for side in SIDES)
        members = rank_sets(en, ja, design.set_size)
        sets = {int(index): name for name, indices in members.items() for index in indices}
        _write_pairs(folder / "pairs.jsonl", chosen, figures, sets)
        _write_sheets(
            folder / "sheets", [(f"p{numbers[index]}", *pairs[index][:2]) for index in sets], design.raters
        )
        named = {field: getattr(design, field) for field in Design._fields[:5]}
        models = {field: Path(name).name for field, name in named.items() if name}
        MANIFEST.write(folder, {"models": models, "ranked_by": design.measure, "default_measures": defaults})


def read_study(folder: StrPath) -> Study:
    config, path = MANIFEST.read(folder), Path(folder, "pairs.jsonl")
    figures: dict[str, list[float]] = {}
    rated: dict[str, tuple[int, str]] = {}
    for index, line in enumerate(iter_lines(path)):
        try:
            record = json.loads(line)
            for name, value in record["figures"].items():
                figures.setdefault(name, []).append(value)
            rated |= {record["id"]: (index, record["set"])} if record["set"] else {}
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError("this line is damaged; make the study again", path, index + 1) from error
    return Study(config, {name: np.array(values) for name, values in figures.items()}, rated)
