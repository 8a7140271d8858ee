"""What a finished run writes beside its weights: thresholds, recipe, results, history and card."""

import json
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from gec_hub import cards
from gec_hub.core import Result
from gec_hub.corpora import CORPORA
from gec_hub.models.family import CorrectorFamily, Family
from gec_hub.training.checkpoint import Progress
from gec_hub.training.folder import RUN_FORMAT
from gec_hub.training.recipe import Recipe, Source
from gec_hub.training.recipe_files import dump_recipe
from gec_hub.training.sources import Pairs, label
from gec_hub.training.stream import Stream

_PACKAGES = ("gec_hub", "torch", "transformers", "peft", "accelerate")


def _public(value: Any) -> Any:
    """Absolute paths cut to their last part, since a model's files are made to be published."""
    if isinstance(value, dict):
        return {key: _public(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_public, value))
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value


def _data(recipe: Recipe, streams: Sequence[Stream], counted: Sequence[Pairs]) -> Iterator[dict[str, Any]]:
    uses: list[tuple[str, Sequence[Source], Sequence[Pairs]]]
    uses = [(stream.stage.name, stream.stage.data, stream.sources) for stream in streams]
    uses += [("n-grams", recipe.ngrams.data, counted)] if recipe.ngrams else []
    for stage, sources, read in uses:
        for source, pairs in zip(sources, read, strict=True):
            corpus = CORPORA.get(source.corpus or "")
            yield {
                "stage": stage,
                "name": label(source),
                "sentences": len(pairs),
                "noise": source.noise is not None,
                "licence": source.licence or (corpus.licence if corpus else "Not stated in the recipe"),
                "citation": corpus and f"{corpus.title}: {corpus.citation}",
            }


def write_record(
    folder: Path,
    recipe: Recipe,
    family: Family,
    streams: Sequence[Stream],
    counted: Sequence[Pairs],
    progress: Progress,
    results: Sequence[Result],
    **facts: Any,
) -> None:
    """`facts` are the card's `hardware` and number of trained `parameters`."""
    config = json.loads((folder / "config.json").read_bytes()) | {
        "thresholds": family.model.config.thresholds
    }
    base = config.get("base_model")
    continued = (
        f"It continues {_public(recipe.start_from)}, so that model's training data and terms apply too."
    )
    record = cards.Record(
        name=recipe.name,
        summary=recipe.card.summary,
        description=family.description,
        corrects=isinstance(family, CorrectorFamily),
        language=recipe.language,
        licence=recipe.card.licence,
        base_model=_public(base),
        adapter=config.get("adapter", False),
        thresholds=config["thresholds"],
        data=list(_data(recipe, streams, counted)),
        limits=[*recipe.card.limits, *[continued] * bool(recipe.start_from)],
        recipe=dump_recipe(Recipe(**_public(recipe.model_dump(mode="json", exclude_unset=True)))),
        steps=progress.steps,
        rows=progress.rows,
        cpu_seconds=round(progress.cpu_seconds, 1),
        versions={package: version(package) for package in _PACKAGES},
        **facts,
    )
    if not record.adapter:
        config["base_model"] = record.base_model
    config.get("encoder", {}).pop("_name_or_path", None)
    training = {"format": RUN_FORMAT, **record._asdict(), "history": progress.history}
    lines = [json.dumps(result.to_dict(samples=False), ensure_ascii=False) + "\n" for result in results]
    files = {
        "config.json": json.dumps(config, ensure_ascii=False, indent=2) + "\n",
        "recipe.yaml": record.recipe,
        "training.json": json.dumps(training, ensure_ascii=False, indent=1) + "\n",
        "results.jsonl": "".join(lines),
        "README.md": cards.render(record, results),
    }
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")
