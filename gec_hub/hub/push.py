"""Upload a model, a dataset or a metric to the Hub."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import build_hf_headers, get_session, hf_raise_for_status, httpx, validate_repo_id

from gec_hub.core import GecError, InputError
from gec_hub.formats.lines import StrPath, read_lines
from gec_hub.formats.yaml_files import parse_yaml
from gec_hub.models.locate import locate, read_config

# Left beside a new upload, old files of these kinds would be loaded with it or in its place.
_SUPERSEDED = (".safetensors", ".safetensors.index.json", "adapter_config.json", "network.onnx", ".parquet")
_NEW_SPACE = {"README.md", "index.html", "style.css"}
"""The files that the Hub puts in a new static Space."""


class Upload(NamedTuple):
    folder: Path
    repo_type: str
    """`model`, `dataset`, or `space`, which is how the Hub keeps a metric."""
    files: list[str]


def _files(folder: Path) -> Iterator[str]:
    """Hidden files, such as a run's checkpoints and logs or a `.env`, stay behind."""
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith(".") or part == "__pycache__" for part in name.parts):
            yield name.as_posix()


def _check_card(card: Path) -> None:
    """What can be told without the Hub, which checks the rest before a repository is made."""
    lines = read_lines(card) if card.is_file() else []
    if lines[:1] != ["---"] or "---" not in lines[1:]:
        return
    metadata = parse_yaml("\n".join(lines[: lines.index("---", 1)]), card)
    licences = metadata.get("license", []) if isinstance(metadata, dict) else []
    for licence in licences if isinstance(licences, list) else [licences]:
        if not re.fullmatch(r"[a-z0-9.+-]+", str(licence)):
            message = f"the Hub does not know the license {licence!r}; write its identifier"
            raise InputError(f"{message}, such as cc-by-4.0 or apache-2.0, or `other`", card)


def plan(name: StrPath) -> Upload:
    """What pushing a folder, or a shipped model, would send."""
    upload = _upload(name)
    _check_card(upload.folder / "README.md")
    return upload


def _upload(name: StrPath) -> Upload:
    folder = Path(name).expanduser()
    if any(folder.glob("data/*.parquet")):
        return Upload(folder, "dataset", list(_files(folder)))
    if (folder / f"{folder.resolve().name}.py").is_file() and (folder / "README.md").is_file():
        return Upload(folder, "space", list(_files(folder)))
    if folder.is_dir() and not (folder / "config.json").exists() and not (folder / ".run").exists():
        raise InputError("this is not a model, a dataset from `gec-hub data export`, or a metric", name)
    folder = Path(locate(name))
    if not folder.is_dir():
        raise InputError("there is no such folder", name)
    config = read_config(str(folder))
    if config.get("adapter") and Path(config["base_model"]).is_absolute():
        raise InputError(
            "this adapter's base is a folder on this machine, so nobody else could load it; push a whole "
            "model, from AutoModel.from_pretrained(FOLDER).save_pretrained(NEW) and the tokenizer's files",
            name,
        )
    return Upload(folder, "model", list(_files(folder)))


def push(upload: Upload, repo_id: str, *, public: bool = False, update: bool = False) -> str:
    """Send everything in one commit, and return the repository's address. It is private unless `public`."""
    try:
        validate_repo_id(repo_id)
    except HFValidationError as error:
        raise InputError(f"{repo_id!r} is not a repository id, such as owner/name") from error
    if upload.repo_type == "space" and repo_id.rpartition("/")[2] != upload.folder.resolve().name:
        raise InputError(
            f"`evaluate` finds a metric by its name; push it as OWNER/{upload.folder.resolve().name}"
        )
    try:
        api = HfApi(library_name="gec_hub")
        _ask_about_card(api, upload)
        return _commit(api, upload, repo_id, public, update)
    except (HfHubHTTPError, httpx.HTTPError) as error:
        reason = " ".join(str(error).split())
        raise GecError(f"the upload failed; check the network and `hf auth login` ({reason})") from error


def _ask_about_card(api: HfApi, upload: Upload) -> None:
    """The commit would ask too, but only once an empty repository had been made."""
    if not (card := upload.folder / "README.md").is_file():
        return
    question = {"content": "\n".join(read_lines(card)), "repoType": upload.repo_type}
    answer = get_session().post(
        f"{api.endpoint}/api/validate-yaml", json=question, headers=build_hf_headers()
    )
    if answer.status_code == 400:
        raise InputError(f"the Hub refuses this card's metadata; correct it ({answer.text[:500]})", card)
    hf_raise_for_status(answer)


def _commit(api: HfApi, upload: Upload, repo_id: str, public: bool, update: bool) -> str:
    kind = upload.repo_type
    sdk = "static" if kind == "space" else None
    url = api.create_repo(repo_id, repo_type=kind, private=not public, space_sdk=sdk, exist_ok=True)
    info: Any = api.repo_info(url.repo_id, repo_type=kind)
    present = [file.rfilename for file in info.siblings or () if file.rfilename != ".gitattributes"]
    if not public and not info.private:
        raise InputError(f"{url.repo_id} exists and is public; add --public to publish there")
    if not update and set(present) - (_NEW_SPACE if sdk else set()):
        raise InputError(
            f"{url.repo_id} already has files; choose another name, or replace them with --update"
        )
    stale = [name for name in present if name.endswith(_SUPERSEDED) and name not in upload.files]
    operations: list[CommitOperationAdd | CommitOperationDelete] = [
        *(CommitOperationAdd(name, upload.folder / name) for name in upload.files),
        *map(CommitOperationDelete, stale),
    ]
    api.create_commit(url.repo_id, operations, commit_message="Upload with gec-hub", repo_type=kind)
    return str(url)
