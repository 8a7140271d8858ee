"""Lines as prefix trees, so that a causal model reads what several lines begin with only once."""

from collections.abc import Iterator, Sequence

import numpy as np


class Tree:
    """One row of a batch. Each node is a token, which sees the nodes on its path from the root."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.depths: list[int] = []
        self.paths: dict[int, list[int]] = {}
        """The nodes of each line, by the line's number."""
        self._last: list[int] = []

    def shared(self, ids: Sequence[int]) -> int:
        """How many tokens this line shares with the last that was added."""
        pairs = enumerate(zip(self._last, ids, strict=False))
        return next(
            (at for at, (node, token) in pairs if self.tokens[node] != token), min(len(ids), len(self._last))
        )

    def add(self, number: int, ids: Sequence[int]) -> None:
        shared, first = self.shared(ids), len(self.tokens)
        self.tokens += ids[shared:]
        self.depths += range(shared, len(ids))
        self._last = self.paths[number] = [*self._last[:shared], *range(first, len(self.tokens))]

    def visible(self, width: int) -> np.ndarray:
        """Which nodes each node sees. Padding sees itself."""
        seen = np.eye(width, dtype=np.bool_)
        for path in self.paths.values():
            seen[np.ix_(path, path)] = np.tri(len(path), dtype=np.bool_)
        return seen


def grow_trees(lines: Sequence[Sequence[int]], size: int) -> Iterator[Tree]:
    """Trees of at most `size` nodes. A longer line is a tree of its own."""
    tree = Tree()
    for number in sorted(range(len(lines)), key=lambda number: list(lines[number])):
        ids = lines[number]
        if tree.tokens and len(tree.tokens) + len(ids) - tree.shared(ids) > size:
            yield tree
            tree = Tree()
        tree.add(number, ids)
    if tree.tokens:
        yield tree
