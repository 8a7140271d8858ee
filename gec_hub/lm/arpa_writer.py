"""Writing a model as an ARPA file, which KenLM and SRILM read."""

from typing import IO

import numpy as np
from numba import njit

from gec_hub.core.jit import kernel
from gec_hub.formats.lines import StrPath
from gec_hub.formats.outputs import open_output
from gec_hub.lm.arcs import TARGET, VALUE
from gec_hub.lm.automaton import BACKOFF
from gec_hub.lm.table import NgramTable

_TAB, _NEWLINE, _SPACE, _MINUS, _POINT, _ZERO = b"\t\n -.0"
_DECIMALS = 7
_NUMBER_BYTES = 24


@njit(forceinline=True)
def _put_number(out: np.ndarray, at: int, value: float) -> int:
    scaled = int(min(abs(np.float64(value)), 1e9) * 10**_DECIMALS + 0.5)
    if value < 0 and scaled:
        out[at] = _MINUS
        at += 1
    digits, limit = _DECIMALS + 1, 10 ** (_DECIMALS + 1)
    while scaled >= limit:
        digits, limit = digits + 1, limit * 10
    point = at + digits - _DECIMALS
    for place in range(at + digits, at - 1, -1):
        if place == point:
            out[place] = _POINT
        else:
            out[place] = _ZERO + scaled % 10
            scaled //= 10
    end = at + digits + 1
    while out[end - 1] == _ZERO:
        end -= 1
    return end - (end - 1 == point)


@kernel("the ARPA writer")
def _format(
    text: np.ndarray, starts: np.ndarray, ngrams: np.ndarray, log10: np.ndarray, backoffs: np.ndarray
) -> np.ndarray:
    size = 2 * _NUMBER_BYTES * len(ngrams)
    for word in ngrams.ravel():
        size += starts[word + 1] - starts[word]
    out, at = np.empty(size, np.uint8), 0
    for line in range(len(ngrams)):
        at = _put_number(out, at, log10[line])
        for column in range(ngrams.shape[1]):
            out[at], word = _SPACE if column else _TAB, ngrams[line, column]
            at += 1
            for index in range(starts[word], starts[word + 1] - 1):
                out[at] = text[index]
                at += 1
        if len(backoffs):
            out[at] = _TAB
            at = _put_number(out, at + 1, backoffs[line])
        out[at] = _NEWLINE
        at += 1
    return out[:at]


def _write(file: IO[bytes], model: NgramTable, states: np.ndarray) -> None:
    _, text, starts = model.encoder.symbols.arrays
    counts = "".join(f"ngram {order}={size}\n" for order, size in enumerate(model.sizes, 1))
    file.write(f"\\data\\\n{counts}".encode())
    order = 0
    for ngrams, arcs in model.ngrams():
        if ngrams.shape[1] > order:
            order = ngrams.shape[1]
            file.write(f"\n\\{order}-grams:\n".encode())
        backoffs = states[arcs[:, TARGET] if order < model.order else [], BACKOFF].view(np.float32)
        file.write(_format(text, starts, ngrams, arcs[:, VALUE].copy().view(np.float32), backoffs).data)
    empty = "".join(f"\n\\{higher}-grams:\n" for higher in range(order + 1, model.order + 1))
    file.write(f"{empty}\n\\end\\\n".encode())


def write_arpa(path: StrPath, model: NgramTable, states: np.ndarray) -> None:
    """Gzipped if the name ends in `.gz`."""
    with open_output(path, compression=1) as file:
        _write(file, model, states)
