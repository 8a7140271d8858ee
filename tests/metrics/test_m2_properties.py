"""The compiled M² against a plain version that stores the whole arc list, on inputs full of ties."""

import random
from collections import defaultdict

import pytest

from gec_hub.formats.m2 import Annotation, Block
from gec_hub.metrics import Gold, Scorer


def cheapest_steps(source, hypothesis, substitution):
    cost, into = {(0, 0): 0}, {(0, 0): []}
    for i in range(len(source) + 1):
        for j in range(i == 0, len(hypothesis) + 1):
            change = 0 if i and j and source[i - 1] == hypothesis[j - 1] else substitution
            ways = {(i - 1, j - 1): change, (i - 1, j): 1, (i, j - 1): 1}
            totals = {tail: cost[tail] + step for tail, step in ways.items() if tail in cost}
            cost[i, j] = min(totals.values())
            into[i, j] = [tail for tail, total in totals.items() if total == cost[i, j]]
    steps, todo = set(), [(len(source), len(hypothesis))]
    while todo:
        head = todo.pop()
        todo += [tail for tail in into[head] if (tail, head) not in steps]
        steps.update((tail, head) for tail in into[head])
    return list(steps)


def arc_list(source, hypothesis, max_kept, release):
    """The entries, and each arc's (length, kept, start, end)."""
    entries = sorted(cheapest_steps(source, hypothesis, 1) + cheapest_steps(source, hypothesis, 2))
    steps = {}
    for (i, j), (k, m) in entries:
        span = (j, j) if release == "3.2" and k == 0 else (i, k)
        steps[(i, j), (k, m)] = (1, int(k > i and m > j and source[i] == hypothesis[j]), *span)
    arcs = dict(steps)
    for via in sorted({head for _, head in steps}):
        for tail in sorted(tail for tail, head in arcs if head == via):
            for head in sorted(head for start, head in steps if start == via):
                (length, kept, start, _), (_, keep, _, end) = arcs[tail, via], steps[via, head]
                if kept + keep <= max_kept and arcs.get((tail, head), (999,))[0] > length + 1:
                    arcs[tail, head] = (length + 1, kept + keep, start, end)
                    entries.append((tail, head))
    left, removed = [], False
    for arc in entries:
        removed = not removed and arcs[arc][0] == arcs[arc][1] > 1
        left += [arc] * (not removed)
    return left, arcs


def walk(group, golds, fits, weights, reward):
    low, high, side = 0, len(group) - 1, 1
    while low <= high:
        side = 1 if low == high else side
        arc = group[low if side == 1 else high]
        hits = [n for n, gold in enumerate(golds) if fits(arc, gold)]
        weights[arc] = reward if hits else weights[arc] + 0.001
        if side == 1:
            low += 1
            while hits and low < len(group) and group[low][0] != arc[1]:
                weights[group[low]] += 0.001
                low += 1
        else:
            high -= 1
            while hits and high >= 0 and group[high][1] != arc[0]:
                weights[group[high]] += 0.001
                high -= 1
        if hits:
            golds = golds[hits[0] + 1 :] if side == 1 else golds[: hits[-1]]
        else:
            side = -side


def plain_counts(source, hypothesis, golds, max_kept, release):
    entries, arcs = arc_list(source, hypothesis, max_kept, release)

    def fits(arc, gold):
        (i, j), (k, m) = arc
        same = arcs[arc][2:] == gold[:2] and source[i:k] == source[gold[0] : gold[1]]
        return same and " ".join(hypothesis[j:m]) == gold[2]

    weights, groups = {arc: float(arcs[arc][0]) for arc in entries}, defaultdict(list)
    for arc in entries:
        length, kept, start, end = arcs[arc]
        if start == end:
            groups[start].append(arc)
        elif any(fits(arc, gold) for gold in golds):
            weights[arc] = -len(entries)
        elif kept != length:
            weights[arc] += 0.001
    for point, group in groups.items():
        walk(sorted(group), [g for g in golds if g[:2] == (point, point)], fits, weights, -len(entries))
    distance, before, changed = defaultdict(lambda: float("inf"), {(0, 0): 0.0}), {}, True
    while changed:
        changed = False
        for tail, head in entries:
            if distance[tail] + weights[tail, head] < distance[head]:
                distance[head], before[head], changed = distance[tail] + weights[tail, head], tail, True
    path, head = [], (len(source), len(hypothesis))
    while head != (0, 0):
        path.insert(0, (before[head], head))
        head = before[head]
    proposed, correct, position = [arc for arc in path if arcs[arc][0] != arcs[arc][1]], 0, 0
    for arc in proposed:
        for index in range(position, len(golds)):
            if fits(arc, golds[index]):
                correct, position = correct + 1, index + 1
    return [correct, len(proposed) - correct, len(golds) - correct]


def random_case(rng):
    source = rng.choices("abc", k=rng.randint(0, 11))
    hypothesis, golds = [], []
    for index in range(len(source) + 1):
        extra = rng.choices("abc", k=rng.choice([0, 0, 0, 0, 1, 1, 2, 4]))
        word = rng.choice([source[index : index + 1]] * 4 + [[], ["x"]])
        hypothesis += extra + word
        golds += [(index, index, " ".join(extra[: rng.randint(1, 3)]))] * (bool(extra) * rng.randint(0, 2))
        if index < len(source) and rng.random() < 0.3:
            golds.append((index, min(len(source), index + rng.randint(1, 2)), " ".join(word)))
    if rng.random() < 0.2:
        rng.shuffle(golds)
    return source, hypothesis, golds


@pytest.mark.parametrize("max_kept, release", [(2, "3.2"), (2, "master"), (0, "3.2"), (5, "3.2")])
def test_counts_equal_the_plain_version(max_kept, release):
    rng = random.Random(max_kept)
    cases = [random_case(rng) for _ in range(250)]
    blocks = [
        Block((" ".join(source),), tuple(Annotation(start, end, "X", text) for start, end, text in golds))
        for source, _, golds in cases
    ]
    options = {"max_unchanged_words": max_kept, "release": release}
    scorer = Scorer(Gold.from_blocks(blocks), {"m2": options}, as_is=True)
    rows = scorer.score([" ".join(hypothesis) for _, hypothesis, _ in cases], sentences=True).main.sentences
    for row, case in zip(rows, cases, strict=True):
        assert [row["tp"], row["fp"], row["fn"]] == plain_counts(*case, max_kept, release), case
