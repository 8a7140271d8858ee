"""The best path through the M² lattice for each annotator, and its matches, as compiled code.

The official scorer sweeps its arc list (steps, then merged arcs) until nothing changes, and a tie
goes to the arc that came first. The same sweeps run here, tail by tail. A first pass finds each
node's final distance, so that a sweep can skip tails that are not yet within rounding error of
theirs: what such a tail passes on cannot decide a tie.
"""

from typing import Any

import numpy as np

from gec_hub.core.jit import inner, kernel
from gec_hub.metrics.m2.lattice import build, extend, span_end, span_start, survey
from gec_hub.metrics.m2.weights import REWARDED, fits, weigh_insertions

_STEPS, _MERGED = 1, 2
_ALL = _STEPS | _MERGED
_PENALTY = 0.001


@inner
def _relax(
    nodes: Any, tail: int, arcs: int, sweep: int, edits: Any, text: Any, rules: Any, removed: Any, states: Any
) -> None:
    """Offer the tail's steps or merged arcs to their heads; or all of them, in the first pass."""
    max_kept, release_32, reward = rules
    origin = nodes[tail]
    slot, watched = origin.point_at, origin.row == 0
    for index in range(len(edits)):
        watched |= edits[index].start == origin.row
    for head in range(tail + 1, extend(nodes, tail, max_kept, arcs != _STEPS)):
        node = nodes[head]
        if node.length == 0:
            continue
        idle = node.kept == node.length
        start, end = span_start(origin, node, release_32), span_end(node, release_32)
        state = 0 if idle else node.entries
        if start == end and slot >= 0:
            state = states[slot]
            slot += 1
        elif watched:
            for index in range(len(edits)):
                if fits(edits[index], text, start, end, origin.row, node.row, origin.column, node.column):
                    state = REWARDED
        merged = node.length > 1
        if not arcs & (_MERGED if merged else _STEPS):
            continue
        if merged and idle and removed[origin.idle_at + node.length - 2]:
            continue
        weight = reward if state & REWARDED else np.float64(node.length)
        for _ in range(state & (REWARDED - 1)):
            weight += _PENALTY  # One addition each: the rounding decides ties.
        if arcs == _ALL:
            node.shortest = min(node.shortest, origin.shortest + weight)
            continue
        distance = origin.distance + weight
        via = node.before[0 if node.ways & 1 else 1 if node.ways & 2 else 2] if merged else -1
        listed_earlier = merged and node.sweep == sweep and via < node.via
        if distance < node.distance or (distance == node.distance and listed_earlier):
            node.distance, node.tail, node.start, node.edited = distance, tail, start, not idle
            node.sweep, node.via, node.pending = sweep, via, _ALL


@inner
def _find_path(nodes: Any, edits: Any, text: Any, rules: Any, removed: Any, states: Any) -> None:
    """Leave in each node the arc by which the official path would reach it."""
    for index in range(len(nodes)):
        node = nodes[index]
        node.shortest = node.distance = np.inf if index else 0.0
        node.pending, node.sweep = _ALL, -1
    # Half a penalty, plus a bound on the rounding error of the longest path.
    slack = _PENALTY / 2 + (len(nodes) - rules[2] * len(edits)) * (len(text[2]) + len(text[3])) * 2.0**-51
    arcs, sweep, quiet = np.int64(_ALL), np.int64(0), 0
    while quiet < 2:
        quiet += 1
        for tail in range(len(nodes)):
            node = nodes[tail]
            if arcs == _ALL or (node.pending & arcs and node.distance <= node.shortest + slack):
                if arcs != _ALL:
                    node.pending &= ~arcs
                quiet = 0
                _relax(nodes, tail, arcs, sweep, edits, text, rules, removed, states)
        arcs = np.int64(_MERGED if arcs == _STEPS else _STEPS)
        sweep += 1


@kernel("the M² scorer")
def propose(
    gold: Any, batch: Any, max_kept: int, release_32: bool, budget: int, space: Any, work: Any, proposed: Any
) -> int:
    """Write each annotator's proposed edits, right to left, and return how many there are.

    `work` receives each sentence's number of entries. The search stops at the first that is past
    `budget`.
    """
    tokens, bounds, spans, first_candidate, first_edit, edits = gold
    sentences, words, first_word = batch
    cells, rows, all_nodes, removed, group, states = space
    count = 0
    for position in range(len(sentences)):
        sentence = sentences[position]
        source = tokens[spans[sentence, 0] : spans[sentence, 1]]
        hypothesis = words[first_word[position] : first_word[position + 1]]
        nodes = all_nodes[: build(source, hypothesis, cells, rows, all_nodes)]
        entries, dropped = survey(nodes, max_kept, budget, removed)
        work[position] = entries if len(nodes) else budget + 1
        if work[position] > budget:
            break
        text = (tokens, bounds, source, hypothesis)
        rules = (max_kept, release_32, np.float64(dropped - entries))
        for candidate in range(first_candidate[sentence], first_candidate[sentence + 1]):
            own = edits[first_edit[candidate] : first_edit[candidate + 1]]
            weigh_insertions(nodes, own, text, max_kept, release_32, group, states)
            _find_path(nodes, own, text, rules, removed, states)
            head = len(nodes) - 1
            while head:
                node = nodes[head]
                head = node.tail
                if node.edited:
                    edit = proposed[count]
                    edit.position, edit.candidate = position, candidate
                    edit.start, edit.end = node.start, span_end(node, release_32)
                    edit.i, edit.i_end = nodes[head].row, node.row
                    edit.j, edit.j_end = nodes[head].column, node.column
                    count += 1
    return count


@kernel("the M² counter")
def credit(gold: Any, batch: Any, proposed: Any, matched: Any) -> None:
    """Mark the gold edits that are matched, reading both lists left to right and never going back."""
    tokens, bounds, spans, _, first_edit, edits = gold
    sentences, words, first_word = batch
    candidate, cursor = -1, 0
    for number in range(len(proposed) - 1, -1, -1):
        edit = proposed[number]
        if edit.candidate != candidate:
            candidate, cursor = edit.candidate, first_edit[edit.candidate]
        source = tokens[spans[sentences[edit.position], 0] :]
        text = (tokens, bounds, source, words[first_word[edit.position] :])
        for index in range(cursor, first_edit[candidate + 1]):
            if fits(edits[index], text, edit.start, edit.end, edit.i, edit.i_end, edit.j, edit.j_end):
                matched[index], edit.credited = True, 1
                cursor = index + 1
