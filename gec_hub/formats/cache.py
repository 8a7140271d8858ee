"""Where the package keeps what it can make again."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Beside the Hugging Face caches, so that `HF_HOME` moves it too."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "huggingface"
    return Path(os.environ.get("HF_HOME") or default).expanduser() / "gec_hub" / "v1"
