"""Any system by its name, folder or Hub id, ready to run on raw text."""

from importlib import import_module
from inspect import signature
from typing import Any

from gec_hub.core import Corrector, Detector, GecError, InputError
from gec_hub.documents import Proofreader
from gec_hub.formats.lines import StrPath
from gec_hub.models import get_family
from gec_hub.models.locate import SHIPPED, download, locate, read_config, shipped_models

__all__ = ["default", "load"]

_OTHER_SYSTEMS = {
    "gec-spelling": "gec_hub.spelling",
    "gec-ngram-detector": "gec_hub.ngram_detection",
    "gec-smt": "gec_hub.smt",
}


def _system(location: str, options: dict[str, Any]) -> Corrector | Detector:
    model_type, language = read_config(location)["model_type"], options.pop("language", None)
    if not model_type.startswith("gec-"):
        return import_module("gec_hub.models.seq2seq.stock").load(location, language, **options)
    if model_type in _OTHER_SYSTEMS:
        loader = import_module(_OTHER_SYSTEMS[model_type]).load
        if unknown := sorted(options.keys() - signature(loader).parameters.keys()):
            raise InputError(f"a {model_type.removeprefix('gec-')} model has no option {unknown[0]!r}")
        return loader(download(location), **options)
    from gec_hub.models import saving

    system: Any = saving.load(get_family(model_type.removeprefix("gec-")), location, **options)
    return system


def load(name: StrPath, **options: Any) -> Proofreader:
    """A shipped model, a folder or a Hub id, with `.correct(text)` and `.detect(text)`.

    A neural model takes `device`, `precision` (auto, fp32, bf16 or int8) and its thresholds by name.
    With `shard=True`, the processes of a launch make the same calls and share the work.
    An encoder-decoder takes `beams`. A stock one also takes its `prefix` and `language`; the others know
    their own language.
    """
    return Proofreader(
        _system(locate(name), {key: value for key, value in options.items() if value is not None})
    )


def default(language: str, **options: Any) -> Proofreader:
    """The corrector that ships for a language."""
    if (name := f"tagger-{language}") in shipped_models():
        return load(SHIPPED / name, **options)
    raise GecError(
        f"no model ships for the language {language!r}; name one with --model FOLDER_OR_HUB_ID, or train one "
        "with `gec-hub train RECIPE --out FOLDER` (`gec-hub train --list` shows the recipes)"
    )
