"""One exact version of a model, known before the model is loaded, so that a signature can name it."""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from gec_hub.checkpoints.hub import commit_of
from gec_hub.core.extras import naming_extras

_MODEL_FILES = (".safetensors", ".bin", ".model", "config.json", "tokenizer.json", "vocab.txt", "vocab.json")


def folder_digest(folder: Path) -> str:
    """A hash of the weights, configuration and vocabulary, which a card or a log does not change."""
    total = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.name.endswith(_MODEL_FILES) and not hidden:
            with path.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


class Pinned(NamedTuple):
    name: str
    revision: str
    """The commit of a Hub model, or the hash of a folder."""
    is_folder: bool

    def __str__(self) -> str:
        return f"{'folder' if self.is_folder else self.name}@{self.revision[:12]}"

    def load(self, auto_class: str, dtype: str = "float32", **config: int) -> tuple[Any, Any]:
        """The model, on this process's device, and its tokenizer. The last few stay loaded."""
        return _load(self, auto_class, dtype, **config)


@lru_cache(maxsize=3)
@naming_extras()
def _load(pinned: Pinned, auto_class: str, dtype: str, **config: int) -> tuple[Any, Any]:
    import transformers
    from accelerate import PartialState

    from gec_hub.checkpoints.cpu_layers import use_cpu_layers
    from gec_hub.checkpoints.loading import from_hub, load_model

    version = {} if pinned.is_folder else {"revision": pinned.revision}
    model = load_model(getattr(transformers, auto_class), pinned.name, dtype=dtype, **version, **config)
    tokenizer = from_hub(transformers.AutoTokenizer, pinned.name, **version)
    use_cpu_layers(model.to(PartialState().device))
    return model.eval(), tokenizer


def pin(name: str) -> Pinned:
    """A folder, `owner/name` or `owner/name@revision`. A cached model is taken without asking the Hub."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return Pinned(str(folder), folder_digest(folder), True)
    repository, _, revision = name.partition("@")
    return Pinned(repository, str(commit_of(repository, revision=revision or None)), False)
