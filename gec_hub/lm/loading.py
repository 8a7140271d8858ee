"""Opening a language model by its name or path."""

import shutil
import tempfile
import weakref
from pathlib import Path

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath
from gec_hub.lm.counts import NgramCounts
from gec_hub.lm.ngram import NgramModel
from gec_hub.lm.protocol import LanguageModel


def _is_ngram(name: StrPath) -> bool:
    return NgramModel.MANIFEST.is_in(name) or NgramCounts.MANIFEST.is_in(name) or Path(name).is_file()


def load_ngram(path: StrPath) -> NgramModel:
    """A folder from `gec-hub lm`, or an ARPA file, which is converted each time."""
    if not Path(path).exists():
        raise InputError("no such file or folder; check the path", path)
    if Path(path).is_dir():
        return NgramModel(path)
    folder = tempfile.mkdtemp(prefix="gec-hub-lm-")
    try:
        model = NgramModel.from_arpa(path, folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    weakref.finalize(model, shutil.rmtree, folder, ignore_errors=True)
    return model


def load(name: StrPath) -> LanguageModel:
    """Open any language model.

    Args:
        name: an n-gram model's folder, an ARPA file, or a causal model's folder or name on the Hub.
    """
    if _is_ngram(name) or str(name).endswith((".arpa", ".gz")):
        return load_ngram(name)
    from gec_hub.lm.causal import CausalModel

    return CausalModel.load(str(name))
