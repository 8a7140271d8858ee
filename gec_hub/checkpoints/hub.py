"""Files from the Hub, with no request for what is already cached. Nothing here imports torch."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypedDict, Unpack, cast

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath


class HubOptions(TypedDict, total=False):
    """How to reach the Hub, under the names that its libraries use."""

    cache_dir: StrPath | None
    token: str | bool | None
    revision: str | None
    local_files_only: bool


def hub_options(options: Mapping[str, Any]) -> HubOptions:
    """Those of `options` that are for the Hub."""
    return cast(HubOptions, {key: options[key] for key in HubOptions.__annotations__ if key in options})


@contextmanager
def explained(name: StrPath, *failures: type[Exception]) -> Iterator[None]:
    """Turn a failure to fetch or read `name` into an error that a user can act on."""
    known: tuple[type[Exception], ...] = (OSError, ValueError, *failures)
    try:
        yield
    except InputError:
        raise
    except known as error:
        reason = str(error).strip().partition("\n")[0]
        message = f"cannot load {name}; check the name, the files and the network ({reason})"
        raise InputError(message) from error


def commit_of(name: StrPath, **hub: Unpack[HubOptions]) -> str | None:
    """The commit that a Hub id stands for, or None for a folder.

    Without a `revision`, that is the cached one if there is any. To name a branch is to ask the Hub.
    """
    if Path(name).is_dir():
        return None
    from huggingface_hub import HfApi, constants
    from huggingface_hub.errors import RevisionResolutionError

    options: dict[str, Any] = {**hub}
    offline = options.pop("local_files_only", False) or constants.HF_HUB_OFFLINE
    resolve = partial(HfApi().resolve_revision, str(name), **options)
    with explained(name, RevisionResolutionError):
        if not (offline or hub.get("revision")):
            with suppress(RevisionResolutionError):
                return resolve(local_files_only=True).resolved
        return resolve(local_files_only=offline).resolved


def pinned(name: StrPath, hub: HubOptions) -> dict[str, Any]:
    """The options at a commit, whose files the libraries take from the cache unasked."""
    return {**hub, "revision": commit_of(name, **hub) or hub.get("revision")}


def fetch(name: StrPath, file: str, **hub: Unpack[HubOptions]) -> Path:
    """One file of a folder or a Hub repository. A download shows its progress."""
    if Path(name).is_dir():
        if not Path(name, file).is_file():
            raise InputError(f"{file} is missing; restore it", name)
        return Path(name, file)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    options = pinned(name, hub)
    with explained(name):
        # `hf_hub_download` may make a request of its own for telemetry, even for a cached file.
        cached = try_to_load_from_cache(str(name), file, options.get("cache_dir"), options["revision"])
        if isinstance(cached, str):
            return Path(cached)
        if hub.get("local_files_only"):
            raise FileNotFoundError(f"{file} is not in the cache, and local_files_only forbids downloads")
        return Path(hf_hub_download(str(name), file, **options))


def snapshot(name: StrPath, **hub: Unpack[HubOptions]) -> Path:
    """A folder, or the whole of a Hub repository as one."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    with explained(name):
        return Path(snapshot_download(str(name), **pinned(name, hub)))
