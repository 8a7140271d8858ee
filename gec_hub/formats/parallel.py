"""Parallel text: files whose lines correspond."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath, iter_lines


def read_parallel(paths: Sequence[StrPath]) -> Iterator[list[str]]:
    """One line of each file at a time, stripped. Only blank lines may follow the end of the shortest."""
    for number, lines in enumerate(zip_longest(*map(iter_lines, paths))):
        texts = [line.strip() for line in lines if line is not None]
        if len(texts) == len(paths):
            yield texts
        elif any(texts):
            longer = next(path for path, line in zip(paths, lines, strict=True) if line and line.strip())
            message = (
                f"ends before line {number + 1} of {longer}; parallel files need the same number of lines"
            )
            raise InputError(message, paths[lines.index(None)])
