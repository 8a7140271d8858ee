"""A user's own metric, named on the command line."""

import runpy
from importlib import import_module

from gec_hub.core import InputError
from gec_hub.formats.inputs import note_input
from gec_hub.meta.verdicts import ScoreFunction


def load_function(name: str) -> ScoreFunction:
    """`file.py:function` or `module:function`."""
    place, _, attribute = name.rpartition(":")
    note_input(place)
    try:
        names = runpy.run_path(place) if place.endswith(".py") else vars(import_module(place))
    except (ImportError, ValueError, TypeError) as error:
        raise InputError(
            f"cannot load {name} ({error}); write FILE.py:FUNCTION or MODULE:FUNCTION"
        ) from error
    if not callable(function := names.get(attribute)):
        raise InputError(f"there is no function {attribute!r} here", place)
    return function
