"""Monotone beam search over a sentence's translation options, and the n best distinct strings it met.

There is a stack for each number of source words covered. A stack is filled by cube pruning: each
option is scored after the best hypothesis that it can extend, and the `beam` most promising pairs of
hypothesis and option are then scored in full. Hypotheses whose models are all in the same states
share a node, and every way into a node is kept as an edge, for the n-best list.
"""

from typing import Any, NamedTuple

import numpy as np

from gec_hub.core.jit import inner, kernel
from gec_hub.lm.automaton import Automaton, step

SLOTS = 4
"""The n-gram models that a decoder can have."""

_NODE = np.dtype(
    [("score", "f8"), ("states", "i8", SLOTS), ("edge", "i8"), ("first", "i8"), ("size", "i8")], align=True
)
"""`edge` starts the list of ways in. Its `size` best strings, -1 if none is needed, start at `first`."""
_EDGE = np.dtype(
    [
        *((name, "i8") for name in ("tail", "option", "next", "rank")),
        ("gain", "f8"),
        ("promise", "f8"),
        ("log10", "f8", SLOTS),
        ("states", "i8", SLOTS),
    ],
    align=True,
)
_STRING = np.dtype([("score", "f8"), ("key", "u8"), ("edge", "i8"), ("before", "i8")], align=True)
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Options(NamedTuple):
    """The ways to translate the spans of some sentences. A sentence's last word is END."""

    offsets: np.ndarray
    """Where each sentence starts."""
    spans: np.ndarray
    """`spans[position, length - 1]` is the range of that span's options."""
    words: np.ndarray
    symbols: np.ndarray
    """`symbols[option, model]` is what that model reads, padded with -1."""
    features: np.ndarray
    scores: np.ndarray
    """The weighted sum of `features`."""


class Found(NamedTuple):
    """Hypotheses, each sentence's best first. The models' log10 probabilities follow the other features."""

    sentences: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    features: np.ndarray
    words: np.ndarray


@inner
def _read(model: Automaton, state: int, symbols: np.ndarray) -> tuple[float, int]:
    total = 0.0
    for index in range(len(symbols)):
        if symbols[index] < 0:
            break
        log10, state = step(model, state, np.int64(symbols[index]))
        total += log10
    return total, state


@kernel("the phrase scorer")
def score_alone(model: Automaton, symbols: np.ndarray, log10: np.ndarray) -> None:
    """Each row's log10 probability without context."""
    for row in range(len(symbols)):
        log10[row] = _read(model, np.int64(0), symbols[row])[0]


@inner
def _extend(models: Any, weights: np.ndarray, options: Options, nodes: np.ndarray, edge: Any) -> None:
    edge["gain"] = options.scores[edge["option"]]
    for slot in range(len(weights)):
        state = nodes[edge["tail"]]["states"][slot]
        log10, state = _read(models[slot], state, options.symbols[edge["option"], slot])
        edge["log10"][slot], edge["states"][slot] = log10, state
        edge["gain"] += weights[slot] * log10


@inner
def _add(nodes: np.ndarray, first: int, count: int, edges: np.ndarray, index: int, slots: int) -> int:
    """Lead an edge into the stack `nodes[first:count]`, which stays sorted, and return its new end."""
    edge = edges[index]
    at = first
    while at < count:
        slot = 0
        while slot < slots and nodes[at]["states"][slot] == edge["states"][slot]:
            slot += 1
        if slot == slots:
            break
        at += 1
    score = nodes[edge["tail"]]["score"] + edge["gain"]
    if at == count:
        edge["next"] = -1
        count += 1
    else:
        edge["next"], score = nodes[at]["edge"], max(score, nodes[at]["score"])
    while at > first and nodes[at - 1]["score"] < score:
        nodes[at] = nodes[at - 1]
        at -= 1
    nodes[at]["score"], nodes[at]["edge"], nodes[at]["size"] = score, index, -1
    for slot in range(slots):
        nodes[at]["states"][slot] = edge["states"][slot]
    return count


@inner
def _search(models: Any, weights: np.ndarray, options: Options, sentence: int, beam: int, space: Any) -> int:
    """Build the sentence's lattice, and return its last node. Stack k is `stacks[k]:stacks[k + 1]`."""
    nodes, edges, frontier, stacks = space[0], space[1], space[2], space[3]
    origin = options.offsets[sentence]
    length = options.offsets[sentence + 1] - origin
    nodes[0]["score"], nodes[0]["edge"] = 0.0, -1
    for slot in range(len(weights)):
        nodes[0]["states"][slot] = models[slot].begin
    stacks[0], stacks[1], made = 0, 1, np.int64(0)
    for end in range(1, length + 1):
        size = 0
        for start in range(max(0, end - options.spans.shape[1]), end):
            span = options.spans[origin + start, end - start - 1]
            for option in range(span[0], span[1]):
                # Until an edge is made, `rank` is its stack's best node and `next` is that stack's end.
                edge = frontier[size]
                edge["option"], edge["next"] = option, stacks[start + 1]
                edge["tail"] = edge["rank"] = stacks[start]
                _extend(models, weights, options, nodes, edge)
                edge["promise"] = nodes[edge["tail"]]["score"] + edge["gain"]
                size += 1
        count = stacks[end]
        for _ in range(beam):
            if not size:
                break
            best = 0
            for index in range(1, size):
                if frontier[index]["promise"] > frontier[best]["promise"]:
                    best = index
            edge = edges[made] = frontier[best]
            if edge["tail"] != edge["rank"]:
                _extend(models, weights, options, nodes, edges[made])
            count = _add(nodes, stacks[end], count, edges, made, len(weights) if end < length else 0)
            made += 1
            edge["tail"] += 1
            if edge["tail"] < edge["next"]:
                edge["promise"] = nodes[edge["tail"]]["score"] + edge["gain"]
            else:
                size -= 1
                frontier[best] = frontier[size]
        stacks[end + 1] = count
    return stacks[length]


@inner
def _hash(key: np.uint64, words: np.ndarray) -> np.uint64:
    for index in range(len(words)):
        if words[index]:
            key = (key ^ key >> np.uint64(29)) * _MIX + np.uint64(words[index])
    return key


@inner
def _merge(words: np.ndarray, space: Any, node: int, first: int, wanted: int) -> int:
    """Write the node's best distinct strings from `first` on, and return where they end."""
    nodes, edges, strings, count = space[0], space[1], space[4], first
    while count < first + wanted:
        best, score, index = np.int64(-1), -np.inf, nodes[node]["edge"]
        while index >= 0:
            edge, tail = edges[index], nodes[edges[index]["tail"]]
            if edge["rank"] < tail["size"]:
                total = strings[tail["first"] + edge["rank"]]["score"] + edge["gain"]
                if total > score:
                    best, score = index, total
            index = edge["next"]
        if best < 0:
            break
        taken = edges[best]
        before = nodes[taken["tail"]]["first"] + taken["rank"]
        taken["rank"] += 1
        key = _hash(strings[before]["key"], words[taken["option"]])
        index = first
        while index < count and strings[index]["key"] != key:
            index += 1
        if index == count:
            string = strings[count]
            string["score"], string["key"], string["edge"], string["before"] = score, key, best, before
            count += 1
    return count


@inner
def _best_strings(words: np.ndarray, space: Any, last: int, wanted: int) -> None:
    """Give each node that leads to the last its best strings. Those of a node extend those of its tails."""
    nodes, edges, strings = space[0], space[1], space[4]
    nodes[last]["size"] = 0
    for node in range(last, 0, -1):
        index = nodes[node]["edge"] if nodes[node]["size"] == 0 else -1
        while index >= 0:
            nodes[edges[index]["tail"]]["size"] = edges[index]["rank"] = 0
            index = edges[index]["next"]
    strings[0]["score"], strings[0]["key"] = 0.0, 1
    nodes[0]["first"], nodes[0]["size"], count = 0, 1, np.int64(1)
    for node in range(1, last + 1):
        if nodes[node]["size"] == 0:
            nodes[node]["first"] = count
            count = _merge(words, space, node, count, wanted)
            nodes[node]["size"] = count - nodes[node]["first"]


@inner
def _trace(options: Options, space: Any, string: int, found: Found, row: int, end: int) -> int:
    """Write a hypothesis's features, and its words backwards from `end`. Return where they start."""
    edges, strings, own = space[1], space[4], options.features.shape[1]
    while string:
        edge = edges[strings[string]["edge"]]
        for column in range(own):
            found.features[row, column] += options.features[edge["option"], column]
        for slot in range(found.features.shape[1] - own):
            found.features[row, own + slot] += edge["log10"][slot]
        words = options.words[edge["option"]]
        for column in range(len(words) - 1, -1, -1):
            if words[column]:
                end -= 1
                found.words[end] = words[column]
        string = strings[string]["before"]
    return end


@kernel("the phrase-based decoder")
def _decode(
    models: Any, weights: np.ndarray, options: Options, beam: int, wanted: int, space: Any, found: Found
) -> int:
    nodes, row, end = space[0], np.int64(0), len(found.words)
    for sentence in range(len(options.offsets) - 1):
        last = _search(models, weights, options, sentence, beam, space)
        _best_strings(options.words, space, last, wanted)
        for string in range(nodes[last]["first"], nodes[last]["first"] + nodes[last]["size"]):
            found.sentences[row], found.ends[row] = sentence, end
            end = found.starts[row] = _trace(options, space, string, found, row, end)
            row += 1
    return int(row)


def search(models: list[Automaton], weights: np.ndarray, options: Options, beam: int, wanted: int) -> Found:
    """Up to `wanted` hypotheses for each sentence. Every word must have an option of its own."""
    longest, rows = int(np.diff(options.offsets).max()), (len(options.offsets) - 1) * wanted
    widest = int(np.diff(options.spans).max()) * options.spans.shape[1]
    # Room for the worst case. Pages that are not needed are never touched.
    space = (
        np.empty(longest * beam + 1, _NODE),
        np.empty(longest * beam, _EDGE),
        np.empty(widest, _EDGE),
        np.empty(longest + 2, np.int64),
        np.empty(longest * beam * wanted + 1, _STRING),
    )
    sentences, starts, ends = np.empty((3, rows), np.int64)
    features = np.zeros((rows, options.features.shape[1] + len(models)))
    words = np.empty(len(options.spans) * options.words.shape[1] * wanted, np.int32)
    # A tuple of one length keeps this to one compilation.
    padded = (*models, *models[:1] * (SLOTS - len(models)))
    size = _decode(
        padded, weights, options, beam, wanted, space, Found(sentences, starts, ends, features, words)
    )
    return Found(sentences[:size], starts[:size], ends[:size], features[:size], words)
