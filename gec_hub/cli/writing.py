"""Holds every verb to the rule for writing files, before it starts work.

An argument with `type=OutputFile` names a file to write. Any other that is called `out`, `folder` or `stages`
names a folder. Every other argument that names a file is an input.
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from gec_hub.core import InputError
from gec_hub.formats.atomic import check_folder_name
from gec_hub.formats.inputs import reading
from gec_hub.formats.outputs import check_output, reserving_stdout

_FOLDERS = ("out", "folder", "stages")


class OutputFile(str):
    """The name of a file that the verb writes with `formats.outputs`."""


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)


@contextmanager
def guarded(args: argparse.Namespace) -> Iterator[None]:
    values = [(dest, name) for dest, value in vars(args).items() for name in _strings(value)]
    files = [name for _, name in values if isinstance(name, OutputFile)]
    others = [(dest, name) for dest, name in values if not isinstance(name, OutputFile)]
    with reading(name for dest, name in others if dest != "out"):
        for name in files:
            check_output(name)
            if files.count(name) > 1:
                raise InputError("two results would be written here; give each its own name", name)
        for folder in (name for dest, name in others if dest in _FOLDERS):
            check_folder_name(folder)
        with reserving_stdout() if "-" in files else nullcontext():
            yield
