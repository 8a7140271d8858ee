"""Which characters are taken for one another, because they sound or look alike."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache


class Likeness:
    """`groups` gives each way of being alike, the closest first, with its groups of characters."""

    def __init__(self, groups: Mapping[str, Sequence[str]]):
        self.groups = groups
        self._memberships: dict[str, list[tuple[str, str]]] = {}
        for relation, members in groups.items():
            for group in members:
                for char in group:
                    self._memberships.setdefault(char, []).append((relation, group))
        self.alike = cache(self._alike)

    def _alike(self, char: str) -> dict[str, str]:
        """The other characters that are like this one, each with the closest way in which it is."""
        found: dict[str, str] = {}
        for relation, group in reversed(self._memberships.get(char, ())):
            found |= dict.fromkeys(group, relation)
        found.pop(char, None)
        return found


def grouped(keyed: Iterable[tuple[str, str]]) -> list[str]:
    """From (key, character), the groups of two or more characters that share a key."""
    groups: dict[str, dict[str, None]] = {}
    for key, char in keyed:
        groups.setdefault(key, {})[char] = None
    return ["".join(group) for group in groups.values() if len(group) > 1]
