"""The one table of the kinds of system, and how any of them is opened."""

from collections.abc import Mapping
from inspect import signature
from pkgutil import resolve_name
from typing import Any

from gec_hub.checkpoints.hub import hub_options, snapshot
from gec_hub.core import Corrector, Detector, InputError
from gec_hub.core.extras import naming_extras
from gec_hub.core.options import check_options, options_of
from gec_hub.formats.lines import StrPath
from gec_hub.models import FAMILIES, foreign
from gec_hub.models.locate import locate, read_config
from gec_hub.text import language_code

LOADERS = {
    **{f"gec-{family}": "gec_hub.models.loading:load" for family in FAMILIES},
    "gec-spelling": "gec_hub.spelling:load",
    "gec-ngram-detector": "gec_hub.ngram_detection:load",
    "gec-smt": "gec_hub.smt:load",
    "gec-composite": "gec_hub.systems.composite:load",
    **foreign.LOADERS,
}
"""Each kind's loader. A kind of ours is its `model_type`, and its loader gets a local folder.

A loader's options are its annotated parameters that have defaults. One that also takes `**options` gets all
the others, with those for the Hub, and checks them itself.
"""


def kind_of(config: Mapping[str, Any]) -> str:
    model_type = str(config.get("model_type"))
    return model_type if model_type.startswith("gec-") else str(foreign.kind_by_config(config))


@naming_extras()
def open_system(
    name: StrPath, given: Mapping[str, Any], offered: Mapping[str, Any] | None = None
) -> Corrector | Detector:
    """An option that is None counts as not given. One that is `offered` is dropped if the system lacks it."""
    options = {key: value for key, value in given.items() if value is not None}
    hub, location = hub_options(options), locate(name)
    if (kind := foreign.kind_by_name(location) or kind_of(read_config(location, **hub))) not in LOADERS:
        raise InputError(f"this is a {kind} model; upgrade gec_hub to run it", name)
    if kind.startswith("gec-") and (folder := str(snapshot(location, **hub))) != location:
        location = folder
        options.pop("revision", None)  # It was the repository's, and says nothing of a base.
    loader = resolve_name(LOADERS[kind])
    own, language = options_of(loader), options.get("language")
    options |= {key: value for key, value in (offered or {}).items() if key in own and value is not None}
    if "language" not in own:
        options.pop("language", None)
    if not any(one.kind is one.VAR_KEYWORD for one in signature(loader).parameters.values()):
        options = {key: value for key, value in options.items() if key not in hub}
        own = options
    owner = f"a {kind.removeprefix('gec-')} model"
    check_options(loader, {key: options[key] for key in options.keys() & own}, owner)
    system: Corrector | Detector = loader(location, **options)
    if language and language_code(language) != system.language:
        raise InputError(f"{name} is a model for {system.language}, not {language}; choose another")
    return system
