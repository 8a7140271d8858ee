"""Parquet folders that plain `datasets.load_dataset(folder, config)` opens."""

import hashlib
import json
import logging
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow.parquet as pq
import yaml

from gec_hub.core import InputError, check_format
from gec_hub.corpora import CORPORA, Report
from gec_hub.corpora.card import render_card
from gec_hub.corpora.copies import Copy, Located, summary
from gec_hub.corpora.loading import open_source
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.lines import StrPath
from gec_hub.hub.datasets_builder import Preparation
from gec_hub.hub.datasets_schema import features

logger = logging.getLogger(__name__)

FORMAT = 1
MANIFEST = "gec_hub_export.json"
_PARQUET = re.compile(r"data/\w+-[0-9a-f]{16}\.parquet")

Exported = dict[str, dict[str, dict[str, Any]]]
"""By config and split: the `file`, its `rows`, `notes` on repairs, and the hashes of its raw `inputs`."""


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _origin(name: StrPath) -> str | None:
    """Tells a user's file from another of the same name, without publishing where it lies."""
    file = Path(name).expanduser()
    return hashlib.sha256(bytes(file.resolve())).hexdigest()[:16] if file.is_file() else None


def _is_export_of(manifest: dict[str, Any], name: StrPath) -> bool:
    """Whether it was made from this file, as it is now or in the same place, since it may be edited."""
    file, origin = Path(name).expanduser(), _origin(name)
    splits = [split for config in manifest["configs"].values() for split in config.values()]
    return origin is not None and (
        manifest.get("origin") == origin or all(s["inputs"].get(file.name) == _digest(file) for s in splits)
    )


def _earlier(out: Path, dataset: str, name: StrPath) -> Exported:
    """What an earlier export left. Anything else in `out` that this one would replace is refused."""
    if out.is_file():
        raise InputError("is a file; export to a folder", out)
    if not (out / MANIFEST).exists():
        if out.exists() and any(not path.name.startswith(".") for path in out.iterdir()):
            raise InputError("is not empty and is not an export; choose a new folder", out)
        return {}
    try:
        manifest = json.loads((out / MANIFEST).read_bytes())
        check_format(manifest["format"], FORMAT, "export", out)
        if manifest["dataset"] != dataset:
            raise InputError(f"holds an export of {manifest['dataset']}; choose another folder", out)
        if name not in CORPORA and not _is_export_of(manifest, name):
            raise InputError(f"holds an export of another {dataset}; choose another folder", out)
        if (out / "README.md").exists() and _digest(out / "README.md") not in manifest["cards"]:
            raise InputError(
                "has been edited, and an export rewrites it; move it away first", out / "README.md"
            )
        return dict(manifest["configs"])
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise InputError("is damaged; export to a new folder", out / MANIFEST) from error


def _write_split(located: Located, split: str, preparation: Preparation, folder: Path) -> dict[str, Any]:
    """`datasets` caches a folder by its file names, so the name carries a hash of the content."""
    path, report, rows = folder / "partial", Report(), 0
    with pq.ParquetWriter(path, features(preparation.labels, preparation.readings).arrow_schema) as writer:
        for table in preparation.tables(located, report):
            writer.write_table(table)
            rows += len(table)
    name = f"{split}-{_digest(path)}.parquet"
    path.replace(folder / name)
    inputs = {file.name: _digest(file) for file in located.paths if file.is_file()}
    return {"file": f"data/{name}", "rows": rows, "notes": summary(report), "inputs": inputs}


def _still_current(earlier: Exported, written: Exported) -> Exported:
    """An earlier config goes if it was made from a raw file that has changed since."""

    def inputs(splits: dict[str, dict[str, Any]]) -> list[tuple[str, str]]:
        return [pair for split in splits.values() for pair in split["inputs"].items()]

    now = dict(pair for splits in written.values() for pair in inputs(splits))
    kept = {}
    for config, splits in earlier.items():
        if config in written or all(now.get(name, digest) == digest for name, digest in inputs(splits)):
            kept[config] = splits
        else:
            logger.warning(
                f"the config {config} is removed, since its raw files have changed; export it again"
            )
    return kept


def _card(dataset: str, configs: Exported) -> str:
    entries: list[dict[str, Any]] = [
        {
            "config_name": config,
            "data_files": [{"split": name, "path": s["file"]} for name, s in splits.items()],
        }
        for config, splits in configs.items()
    ]
    entries[0]["default"] = True
    rows = (
        f"| `{config}` | {name} | {split['rows']:,} | {split['notes']} |"
        for config, splits in configs.items()
        for name, split in splits.items()
    )
    usage = "\n".join(
        [
            f'Open this folder with `datasets.load_dataset(folder, "{next(iter(configs))}")`. It holds:\n',
            "| Config | Split | Rows | Repaired or dropped |\n| --- | --- | ---: | --- |",
            *rows,
        ]
    )
    header: dict[str, Any] = {"tags": ["grammatical-error-correction"], "configs": entries}
    if corpus := CORPORA.get(dataset):
        header |= {"pretty_name": corpus.title, "language": list(corpus.languages), "license": "other"}
        body = render_card(corpus, usage)
    else:
        body = f"# Grammatical error correction data\n\n{usage}\n"
    return f"---\n{yaml.safe_dump(header, sort_keys=False, allow_unicode=True)}---\n\n{body}"


def _publish(out: Path, dataset: str, origin: str | None, configs: Exported, staged: Path) -> None:
    """Data first and the card after it, so that a reader sees the old export or the new one."""
    card, readme = _card(dataset, configs).encode(), out / "README.md"
    cards = [hashlib.sha256(card).hexdigest()[:16], *([_digest(readme)] if readme.exists() else [])]
    manifest = {"format": FORMAT, "dataset": dataset, "origin": origin, "cards": cards, "configs": configs}
    write_atomic(out / MANIFEST, json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")
    (out / "data").mkdir(exist_ok=True)
    for path in staged.iterdir():
        path.replace(out / "data" / path.name)
    write_atomic(readme, card)


def _files(configs: Exported) -> set[str]:
    return {split["file"] for splits in configs.values() for split in splits.values()}


def export(
    name: StrPath,
    out: StrPath,
    configs: Sequence[str] = (),
    data_dir: StrPath | None = None,
    preparation: Preparation = Preparation(),  # noqa: B008
    **options: Any,
) -> Exported:
    """Write a corpus, by default in every config that the copy has, or a user's file.

    Exporting again replaces the named configs and keeps the others, unless they are stale. Filters apply to
    `train` alone.
    """
    folder, whole = Path(out), Preparation(labels=preparation.labels, readings=preparation.readings)
    if name in CORPORA and not configs:
        copy = Copy(CORPORA[str(name)], data_dir)
        configs = [config for config, entry in copy.corpus.configs.items() if copy.available_splits(entry)]
    sources = [open_source(name, config, data_dir, **options) for config in configs or (None,)]
    dataset = sources[0].name if name in CORPORA else Path(name).name
    earlier = _earlier(folder, dataset, name)
    located = {s.config: {split: s.locate(split) for split in s.splits()} for s in sources}
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=folder) as staged:
        written = {
            config: {
                split: _write_split(files, split, preparation if split == "train" else whole, Path(staged))
                for split, files in splits.items()
            }
            for config, splits in located.items()
        }
        current = _still_current(earlier, written) | written
        _publish(folder, dataset, None if name in CORPORA else _origin(name), current, Path(staged))
    for stale in filter(_PARQUET.fullmatch, _files(earlier) - _files(current)):
        (folder / stale).unlink(missing_ok=True)
    return written
