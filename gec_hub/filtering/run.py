"""Filtering a corpus into a folder, in constant memory, resumably, and on any number of processes."""

import gzip
import hashlib
import logging
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np
from filelock import FileLock, Timeout
from tqdm import tqdm

from gec_hub import lm
from gec_hub.core import InputError, batched, is_launch
from gec_hub.filtering.pairs import SIDES, find_layout, read_records, rereadable
from gec_hub.filtering.rules import REASONS, Rules
from gec_hub.filtering.selection import find_duplicates, fluency_quantile, with_duplicates
from gec_hub.filtering.verdicts import CODES, Blocks, Judge
from gec_hub.formats.folders import Manifest, new_folder
from gec_hub.formats.lines import StrPath, is_gzip
from gec_hub.lm.surprisal import choose_measure

MANIFEST = Manifest("gec-filter-run", "gec-hub filter")
BLOCK, NEURAL_BLOCK = 8192, 512
"""The lines that are judged and saved together."""
_WORK = ".work"
_log = logging.getLogger(__name__)


class Fluency(NamedTuple):
    """Drop the pairs whose fluency on one side is below `minimum` or, without one, the lowest `share`."""

    model: StrPath
    measure: str | None = None
    share: float = 0.1
    minimum: float | None = None


class _Process(NamedTuple):
    rank: int = 0
    total: int = 1
    wait: Callable[[], None] = lambda: None


def _process() -> _Process:
    """Accelerate, and with it torch, is imported only under a launcher."""
    if not is_launch():
        return _Process()
    import torch
    from accelerate import PartialState

    state = PartialState(cpu=not torch.accelerator.is_available())
    return _Process(state.process_index, state.num_processes, state.wait_for_everyone)


def _check_folder(out: Path) -> dict[str, Any] | None:
    """The settings of the unfinished run in `out`, if there is one."""
    if MANIFEST.is_in(out) and "counts" not in (config := MANIFEST.read(out)):
        return config["settings"]
    if out.is_file() or any(out.glob("*")):
        raise InputError(
            "this already exists, and is not an unfinished run; delete it or name a new folder", out
        )
    return None


@contextmanager
def _claimed(out: Path, settings: dict[str, Any]) -> Iterator[None]:
    """The folder serves one run at a time, and an unfinished run resumes only as it began."""
    if not (resuming := _check_folder(out) is not None):
        with new_folder(out) as folder:
            MANIFEST.write(folder, {"settings": settings})
    try:
        lock = FileLock(out / _WORK / "lock").acquire(blocking=False)
    except Timeout:
        raise InputError("another run is using this folder; wait for it, or name a new folder", out) from None
    with lock:
        earlier = _check_folder(out) or {}
        if changed := [name for name in earlier if settings.get(name) != earlier[name]]:
            what = "another corpus" if changed[0] == "corpus" else f"other {changed[0]}"
            raise InputError(f"the unfinished run here has {what}; repeat it, or name a new folder", out)
        if resuming:
            _log.info("Resuming the run in %s.", out)
        yield


def _corpus_identity(corpus: StrPath, copy: StrPath) -> str:
    """A file is known by its place, as it may be mended before a run resumes, and a pipe by its content."""
    if copy == corpus:
        return hashlib.sha256(bytes(Path(corpus).resolve())).hexdigest()
    with Path(copy).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _identity(name: StrPath) -> list[Any]:
    """Tells a model from one rebuilt under the same name."""
    files = sorted(Path(name).iterdir()) if Path(name).is_dir() else [Path(name)]
    return [Path(name).name, *(file.stat().st_size for file in files if file.is_file())]


@contextmanager
def _output(path: Path) -> Iterator[TextIO]:
    opener: Any = partial(gzip.open, compresslevel=1) if path.suffix == ".gz" else open
    (unfinished := path.parent / _WORK / path.name).parent.mkdir(exist_ok=True)
    with opener(unfinished, "wt", encoding="utf-8", newline="\n") as file:
        yield file
    unfinished.replace(path)


def _write(
    paths: Sequence[Path],
    header: str | None,
    blocks: Iterable[tuple[list[str], np.ndarray]],
    minimums: Mapping[str, float],
) -> dict[str, int]:
    counts, first = np.zeros(len(REASONS), np.int64), 1 if header is None else 2
    with _output(paths[0]) as kept, _output(paths[1]) as dropped:
        if header is not None:
            kept.write(f"{header}\n")
            dropped.write(f"line\treason\t{header}\n")
        for lines, verdicts in blocks:
            reasons = verdicts["reason"]
            for side, minimum in minimums.items():
                reasons[(reasons == CODES["kept"]) & (verdicts[side] < minimum)] = CODES[f"{side}_fluency"]
            rows = list(zip(range(first, first + len(lines)), reasons.tolist(), lines, strict=True))
            kept.write("".join([f"{line}\n" for _, code, line in rows if not code]))
            dropped.write(
                "".join([f"{number}\t{REASONS[code]}\t{line}\n" for number, code, line in rows if code])
            )
            counts, first = counts + np.bincount(reasons, minlength=len(REASONS)), first + len(lines)
    return dict(zip(REASONS, counts.tolist(), strict=True))


def _select(
    blocks: Blocks, lines: int, rules: Rules, fluency: Mapping[str, Fluency]
) -> tuple[Iterable[np.ndarray], dict[str, float]]:
    """The verdicts with duplicates marked, and the least fluency that is kept on each side."""
    verdicts: Callable[[], Iterable[np.ndarray]] = blocks.__iter__
    if lines and "duplicate" not in rules.skip:
        shutil.rmtree(scratch := blocks.folder / "digests", ignore_errors=True)
        scratch.mkdir()
        verdicts = partial(with_duplicates, blocks, find_duplicates(blocks, lines, scratch))
    return verdicts(), {
        side: fluency_quantile(verdicts(), side, wish.share) if wish.minimum is None else wish.minimum
        for side, wish in fluency.items()
    }


def _models(fluency: Mapping[str, Fluency]) -> dict[str, tuple[lm.LanguageModel, str]]:
    if not set(fluency) <= set(SIDES) or not all(0 <= wish.share < 1 for wish in fluency.values()):
        raise InputError(
            "fluency is for the sides en and ja, and the share to drop is at least 0 and below 1"
        )
    models = {side: lm.load(fluency[side].model) for side in SIDES if side in fluency}
    return {side: (model, choose_measure(model, fluency[side].measure)) for side, model in models.items()}


def filter_corpus(
    corpus: StrPath,
    out: StrPath,
    rules: Rules = Rules(),  # noqa: B008
    fluency: Mapping[str, Fluency] | None = None,
    columns: Sequence[str] | None = None,
) -> dict[str, Any] | None:
    """Write `kept.tsv` and `dropped.tsv` to `out`, gzipped if the corpus is. Call it again to resume.

    The main process returns the count for each reason and the fluency thresholds; the others return None.
    """
    out, fluency, process = Path(out), fluency or {}, _process()
    _check_folder(out)
    if process.total > 1 and not Path(corpus).is_file():
        raise InputError("several processes cannot share a pipe; give the corpus as a file")
    with rereadable(corpus) as path, ExitStack() as held:
        layout = find_layout(path, columns)
        judge = Judge(layout, rules.checked(layout), _models(fluency))
        size = (
            BLOCK
            if all(isinstance(model, lm.NgramModel) for model, _ in judge.models.values())
            else NEURAL_BLOCK
        )
        settings = {
            "corpus": _corpus_identity(corpus, path),
            "columns": list(layout.columns),
            "rules": [rules.min_score, *map(list, judge.rules[1:])],
            "models": {
                side: [*_identity(fluency[side].model), found[1]] for side, found in judge.models.items()
            },
        }
        if not process.rank:
            held.enter_context(_claimed(out, settings))
        process.wait()
        blocks, total = Blocks(out / _WORK), 0
        lines = read_records(path, layout)
        for batch in batched(tqdm(lines, unit=" lines", disable=bool(process.rank) or None), size):
            if blocks.count % process.total == process.rank:
                blocks.ensure(blocks.count, batch, judge)
            blocks.count, total = blocks.count + 1, total + len(batch)
        process.wait()
        if process.rank:
            return None
        verdicts, minimums = _select(blocks, total, rules, {side: fluency[side] for side in judge.models})
        paths = [out / f"{name}.tsv{'.gz' * is_gzip(corpus)}" for name in ("kept", "dropped")]
        both = zip(batched(read_records(path, layout), size), verdicts, strict=True)
        summary = {"counts": _write(paths, layout.header, both, minimums), "min_fluency": minimums}
        MANIFEST.write(out, {"settings": settings, **summary})
    shutil.rmtree(blocks.folder, ignore_errors=True)
    return summary
