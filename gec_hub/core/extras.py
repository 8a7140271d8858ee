"""The optional dependencies, and the error that names the extra which installs one."""

from collections.abc import Iterator
from contextlib import contextmanager

from gec_hub.core.errors import MissingExtraError

EXTRAS = {
    "torch": ("torch", "transformers", "accelerate", "peft", "onnxscript", "psutil", "sentencepiece"),
    "datasets": ("datasets", "evaluate", "pyarrow"),
    "errant": ("errant", "spacy"),
    "ja": ("fugashi", "unidic_lite"),
    "zh": ("jieba", "opencc", "pypinyin"),
    "research": ("gensim", "matplotlib", "sacrebleu", "scipy", "sklearn"),
}
"""The modules that each extra of pyproject.toml brings."""


@contextmanager
def naming_extras() -> Iterator[None]:
    """Around an import, or as a decorator: a missing optional package becomes a `MissingExtraError`."""
    try:
        yield
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        for extra, modules in EXTRAS.items():
            if module in modules:
                message = f"this needs {module}; install it with `pip install 'gec_hub[{extra}]'`"
                raise MissingExtraError(message, name=module) from error
        raise
