"""A back-off model as an automaton. `step` is for other compiled code, such as a decoder, to call.

A state is one integer: the longest run of recent words that the model has as a context. Hypotheses in
the same state have the same future, so they can be recombined. State 0 is the empty context.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from gec_hub.core.jit import kernel
from gec_hub.lm.arcs import CONTEXT, TARGET, VALUE, find, home, probe
from gec_hub.lm.intrinsics import BUCKET, prefetch
from gec_hub.lm.vocabulary import END

BACKOFF, SHORTER = range(2)
_LANES = 16


class Automaton(NamedTuple):
    arcs: np.ndarray
    """One table per order, end to end. The first is indexed by word, and the others are hashed."""
    bounds: np.ndarray
    """The arcs that leave a context of k words are the rows `bounds[k]:bounds[k + 1]`."""
    states: np.ndarray
    """Each state's back-off weight, and the state without its first word."""
    bases: np.ndarray
    """The contexts of k words are the states `bases[k]:bases[k + 1]`."""
    begin: int
    """The state at the start of a sentence."""


@njit(forceinline=True)
def _real(bits: int) -> float:
    return np.uint32(bits).view(np.float32)  # type: ignore[return-value]


@njit(forceinline=True)
def step(model: Automaton, state: int, word: int) -> tuple[float, int]:
    """The log10 probability of the symbol id `word` in `state`, and the state after it.

    Args:
        model: an n-gram model's `automaton`.
        state: `model.begin` at a line's start, 0 for no context, or what the last step returned.
        word: the next symbol's id.
    """
    length, total, row, context = 0, 0.0, np.int64(word), np.int64(state)
    while context >= model.bases[length + 1]:
        length += 1
    while length:
        found = find(model.arcs, context, word, model.bounds[length], model.bounds[length + 1])
        if model.arcs[found, CONTEXT]:
            row = found
            break
        total += _real(model.states[context, BACKOFF])
        context, length = np.int64(model.states[context, SHORTER]), length - 1
    return total + _real(model.arcs[row, VALUE]), np.int64(model.arcs[row, TARGET])  # type: ignore[return-value]


@kernel("the n-gram scorer")
def score_lines(model: Automaton, ids: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """What `step` gives for each token of lines that end in END.

    Each lookup depends on the last and misses the cache, so several runs of lines advance in turn:
    a run's next row loads while the others work.
    """
    arcs, bounds, states, _, begin = model
    longest = len(bounds) - 2
    log10 = np.zeros(len(ids), np.float32)
    lanes = np.empty((_LANES, 5), np.int64)
    active = 0
    for lane in range(_LANES):
        first = offsets[(len(offsets) - 1) * lane // _LANES]
        stop = offsets[(len(offsets) - 1) * (lane + 1) // _LANES]
        if first < stop:
            length = min(1, longest)
            row = home(begin, ids[first], bounds[1], bounds[2]) if length else np.int64(ids[first])
            lanes[active] = first, stop, begin, length, row
            active += 1
    lane = 0
    while active:
        position, state, length, row = lanes[lane, 0], lanes[lane, 2], lanes[lane, 3], lanes[lane, 4]
        word = ids[position]
        if length:
            row = probe(arcs, state, word, row, bounds[length], bounds[length + 1])
        if length and not arcs[row, CONTEXT]:
            log10[position] += _real(states[state, BACKOFF])
            state, length = np.int64(states[state, SHORTER]), length - 1
        else:
            log10[position] += _real(arcs[row, VALUE])
            state = begin if word == END else np.int64(arcs[row, TARGET])
            length = min(1 if word == END else length + 1, longest)
            position += 1
        if position < lanes[lane, 1]:
            word = ids[position]
            row = home(state, word, bounds[length], bounds[length + 1]) if length else np.int64(word)
            prefetch(arcs, row)
            prefetch(arcs, row + BUCKET)
            prefetch(states, state)
            lanes[lane, 0], lanes[lane, 2], lanes[lane, 3], lanes[lane, 4] = position, state, length, row
        else:
            active -= 1
            for column in range(5):
                lanes[lane, column] = lanes[active, column]
        lane = lane + 1 if lane + 1 < active else 0
    return log10
