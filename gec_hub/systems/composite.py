"""Systems made of systems, which save and load like any other: correctors in turn, and votes."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack

from gec_hub.checkpoints.hub import HubOptions, commit_of, hub_options
from gec_hub.combination.voting import check_min_votes, vote
from gec_hub.core import Corrector, Detector, Edit, InputError, apply_to_tokens, token_labels
from gec_hub.documents import Stages
from gec_hub.formats.folders import Manifest, new_folder
from gec_hub.formats.lines import StrPath
from gec_hub.models.foreign import kind_by_name
from gec_hub.models.locate import locate
from gec_hub.models.spec import Precision
from gec_hub.models.word_detector import flagged_spans
from gec_hub.systems.table import open_system

Method = Literal["stages", "vote"]
Member = StrPath | tuple[StrPath, Mapping[str, Any]]
Sentences = Sequence[Sequence[str]]

_MANIFEST = Manifest("gec-composite", "gec_hub.compose")
# They say where and how a system runs, and not what it is.
_NOT_SAVED = ("device", "shard", "cache_dir", "token", "local_files_only")
_PATHS = ("spelling", "examples", "verbs", "labels")


class _Vote:
    def __init__(self, members: Sequence[Any], min_votes: int | None):
        self.members, self.min_votes = members, check_min_votes(min_votes, len(members))
        self.language, self.unit = members[0].language, members[0].unit


class CorrectorVote(_Vote):
    """Makes the edits that enough members make. An edit's confidence is its share of the votes."""

    def correct(self, sentences: Sentences) -> list[list[Edit]]:
        found = []
        for tokens, *proposals in zip(
            sentences, *(one.correct(sentences) for one in self.members), strict=True
        ):
            types = {edit[:3]: edit.type for edits in reversed(proposals) for edit in edits if edit.type}
            chosen = vote(tokens, [apply_to_tokens(tokens, edits) for edits in proposals], self.min_votes)
            found.append([edit._replace(type=types.get(edit[:3])) for edit in chosen])
        return found


class DetectorVote(_Vote):
    """Flags the tokens that enough members flag or would change."""

    def detect(self, sentences: Sentences) -> list[list[Edit]]:
        runs = [(one.detect if isinstance(one, Detector) else one.correct)(sentences) for one in self.members]
        found, voters = [], len(runs)
        for tokens, *spans in zip(sentences, *runs, strict=True):
            labels = zip(*(token_labels(len(tokens), own) for own in spans), strict=True)
            found.append(
                flagged_spans([sum(flags) / voters for flags in labels], (self.min_votes - 0.5) / voters)
            )
        return found


def _joined(members: Sequence[Any], method: str, min_votes: int | None) -> Corrector | Detector:
    if len(members) < 2:
        raise InputError("name at least two systems")
    if len(kinds := sorted({f"{one.language} {one.unit}s" for one in members})) > 1:
        raise InputError(f"the systems must read one language in one unit, not {' and '.join(kinds)}")
    corrects = all(isinstance(one, Corrector) for one in members)
    if method == "vote":
        return (CorrectorVote if corrects else DetectorVote)(members, min_votes)
    if method != "stages":
        raise InputError(f"unknown method {method!r}; choose stages or vote")
    if min_votes is not None or not corrects:
        raise InputError("stages are correctors that run in turn; to count votes, choose the method vote")
    return Stages(*members)


def _open(name: StrPath, options: Mapping[str, Any], offered: Mapping[str, Any]) -> Corrector | Detector:
    """Someone else's folder must not be able to send a user's text and key to an address of its choosing."""
    if kind_by_name(name) == "endpoint":
        raise InputError("an endpoint cannot be a member; combine its output with `gec-hub combine`")
    return open_system(name, options, offered)


def _copy(source: StrPath, folder: Path, name: str) -> str:
    """Returns its place in `folder`. A file keeps its name, which may say what it is."""
    if Path(source).is_file():
        (folder / name).mkdir()
        shutil.copyfile(source, folder / name / Path(source).name)
        return f"{name}/{Path(source).name}"
    if folder.resolve().is_relative_to(Path(source).resolve()):
        raise InputError("the new folder cannot be inside one of its members", source)
    shutil.copytree(source, folder / name, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    return name


def _store(name: StrPath, options: Mapping[str, Any], folder: Path, number: int) -> dict[str, Any]:
    """A member's entry. `paths` names its options that are files or folders, which are copied too."""
    kept = {key: value for key, value in options.items() if key not in _NOT_SAVED and value is not None}
    paths = [key for key in _PATHS if isinstance(kept.get(key), str | Path)]
    kept |= {key: _copy(kept[key], folder, f"member-{number}-{key}") for key in paths}
    if Path(location := locate(name)).exists():
        return {"path": _copy(location, folder, f"member-{number}"), "options": kept, "paths": paths}
    kept["revision"] = commit_of(location, **hub_options(options))
    return {"name": location, "options": kept, "paths": paths}


def compose(
    members: Sequence[Member], out: StrPath, method: Method = "stages", *, min_votes: int | None = None
) -> Path:
    """Save several systems as one, which `load` and every command then take like any other.

    Args:
        members: Each is a name for `load`, or a pair of a name and its options. Folders and shipped models
            are copied, and a Hub model is pinned to its commit. They must share a language and a unit.
        out: A new folder.
        method: With `stages`, each corrector runs on what the one before it wrote. With `vote`, the edits
            that enough members make are kept. A vote in which a detector takes part is a detector.
        min_votes: How many members are enough; by default, a majority.

    Returns:
        The folder.
    """
    if isinstance(members, str):
        raise InputError("give the members as a list")
    named = [member if isinstance(member, tuple) else (member, {}) for member in members]
    with new_folder(out) as folder:
        system = _joined([_open(*member, {}) for member in named], method, min_votes)
        entries = [_store(*member, folder, number) for number, member in enumerate(named, 1)]
        fields = {"language": system.language, "unit": system.unit, "method": method, "min_votes": min_votes}
        _MANIFEST.write(folder, fields | {"members": entries})
    return Path(out)


def _inside(folder: Path, name: str) -> Path:
    if Path(name).is_absolute() or not Path(name).parts or ".." in Path(name).parts:
        raise InputError(f"a member must be inside this folder, not {name!r}", folder)
    return folder / name


def load(
    folder: StrPath,
    min_votes: int | None = None,
    device: Any = None,
    precision: Precision | None = None,
    shard: bool | None = None,
    **hub: Unpack[HubOptions],
) -> Corrector | Detector:
    """`device`, `precision` and `shard` go to the members that take them."""
    config, root = _MANIFEST.read(folder), Path(folder)
    if unknown := sorted(hub.keys() - {"cache_dir", "token", "local_files_only"}):
        raise InputError(f"a composite model has no option {unknown[0]!r}; give it to a member in `compose`")
    offered, members = {"device": device, "precision": precision, "shard": shard}, []
    try:
        for entry in config["members"]:
            name = _inside(root, entry["path"]) if "path" in entry else entry["name"]
            paths = {key: _inside(root, entry["options"][key]) for key in entry["paths"]}
            members.append((name, {**entry["options"], **paths, **hub}))
        method, votes = config["method"], config["min_votes"] if min_votes is None else min_votes
    except (KeyError, TypeError) as error:
        raise InputError(f"config.json is damaged ({error}); restore it", folder) from error
    return _joined([_open(name, options, offered) for name, options in members], method, votes)
