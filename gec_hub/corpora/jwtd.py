"""The Japanese Wikipedia Typo Dataset."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from gec_hub.core import Edit, Example, Reference
from gec_hub.corpora.corpus import Config, Corpus, Download, Report, Split
from gec_hub.corpora.readers import json_records

_SITE = "https://nlp.ist.i.kyoto-u.ac.jp/nl-resource/JWTD"
_KEPT = ("title", "pre_rev", "post_rev", "lstm_average_likelihood")
_MAX_CHANGES = 100


Change = tuple[str, str, str | None]
"""The old text, the new text and the category."""


@cache
def _shared_prefix() -> Callable[[str, str], int]:
    from rapidfuzz.distance import Prefix

    return Prefix.similarity


def _place(
    source: str, target: str, changes: Sequence[Change], failed: set[tuple[int, int]], start: int = 0
) -> tuple[Edit, ...] | None:
    """Offsets for changes, in order, that turn `source` into `target`; None if there are none.

    Each change goes as far right as the text that both sides share allows, and leftwards if the rest fails.
    `failed` remembers the dead ends.
    """
    if not changes:
        return () if source == target else None
    old, new, category = changes[0]
    for at in range(_shared_prefix()(source, target), -1, -1):
        end = at + len(old)
        if (
            source.startswith(old, at)
            and target.startswith(new, at)
            and (len(changes), start + end) not in failed
        ):
            rest = _place(source[end:], target[at + len(new) :], changes[1:], failed, start + end)
            if rest is not None:
                return (Edit(start + at, start + end, new, category), *rest)
            failed.add((len(changes), start + end))
    return None


def _example(id: str, record: dict[str, Any], report: Report) -> Example:
    source, target, category = record["pre_text"], record["post_text"], record.get("category")
    changes = [
        (
            diff.get("pre_str", diff.get("pre", "")),
            diff.get("post_str", diff.get("post", "")),
            diff.get("category", category),
        )
        for diff in record.get("diffs") or ()
    ]
    edits = _place(source, target, changes, set()) if 0 < len(changes) <= _MAX_CHANGES else None
    if changes and edits is None:
        report["rows kept without edits: the diffs do not fit the text"] += 1
    metadata = {key: record[key] for key in _KEPT if key in record}
    metadata["category"] = category or "+".join(sorted({kind for _, _, kind in changes if kind})) or None
    metadata["document"] = record.get("page")
    return Example(id, source, (Reference(target, edits),), "ja", "char", metadata)


def _read(paths: Sequence[Path], report: Report) -> Iterator[Example]:
    for line, record in json_records(paths[0], report):
        try:
            yield _example(str(line - 1), record, report)
        except (AttributeError, KeyError, TypeError):
            report["records dropped: no pre_text and post_text"] += 1


def _v2(part: str, rows: int | None = None) -> Split:
    """In a folder of another name, the gold file beside it tells version 2 from version 1."""
    others = ((f"{part}.jsonl", "gold.jsonl"), (f"jwtd/{part}.pairs*.jsonl",))
    return Split(_read, (f"jwtd_v2.0/{part}.jsonl",), rows, others)


CORPUS = Corpus(
    name="jwtd",
    title="Japanese Wikipedia Typo Dataset (JWTD)",
    languages=("ja",),
    homepage="https://nlp.ist.i.kyoto-u.ac.jp/EN/?JWTD",
    licence="CC BY-SA 3.0",
    citation="Yu Tanaka, Yugo Murawaki, Daisuke Kawahara and Sadao Kurohashi. 2020. Building a Japanese Typo "
    "Dataset from Wikipedia's Revision History. ACL Student Research Workshop.",
    configs={
        "v2": Config(
            "version 2; the gold split was checked by people",
            {"train": _v2("train", 696189), "test": _v2("test"), "gold": _v2("gold")},
            (
                Download(
                    f"{_SITE}/jwtd_v2.0.tar.gz",
                    "2c6d864905adbac75a2c0181aa8796c81d3f86df41aa8bf79b37d47ee8ec5025",
                ),
            ),
        ),
        "v1": Config(
            "version 1",
            {part: Split(_read, (f"jwtd/{part}.jsonl",)) for part in ("train", "test")},
            (Download(f"{_SITE}/jwtd.tar.gz"),),
        ),
    },
    decisions=(
        "The diffs have no offsets. They are placed in order so that they rebuild the corrected text, as far "
        "right as they fit. A row whose diffs do not fit keeps its text and has no edits.",
        "`metadata.category` names the error; a row with several kinds joins them with `+`.",
        "Text is as distributed, with full-width Latin letters and digits. Tasks apply NFKC.",
        "Tested on one real record, 137 real pairs without diffs, and fixtures in the documented format, "
        "not on the whole files.",
    ),
    archives=("JWTD*.tar.gz",),
)
