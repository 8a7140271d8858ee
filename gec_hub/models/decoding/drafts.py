"""Where in its source an output has got to."""

from collections.abc import Sequence

_BEHIND, _AHEAD = 3, 8
_CONTEXT = 4


class Drafter:
    """Follows an output along the source, and finds its place again after an edit."""

    def __init__(self, source: Sequence[int]):
        self.source, self.place, self.lost = list(source), 0, False

    def propose(self, width: int) -> list[int]:
        """After a token that the source lacks, a short guess that it took the place of one."""
        start = self.place + self.lost
        return self.source[start : start + (width // 3 if self.lost else width)]

    def follow(self, output: Sequence[int]) -> None:
        """Take note of the output's newest token."""
        if self.source[self.place : self.place + 1] == [output[-1]]:
            self.place, self.lost = self.place + 1, False
            return
        # Far from the expected place, one equal token is more likely chance.
        matches = [
            (length, index >= self.place, -abs(index - self.place), index)
            for index, token in enumerate(self.source)
            if token == output[-1]
            and ((length := self._shared(output, index)) > 1 or -_BEHIND <= index - self.place <= _AHEAD)
        ]
        self.lost = not matches
        if matches:
            self.place = max(matches)[-1] + 1

    def _shared(self, output: Sequence[int], index: int) -> int:
        """How many of the output's last tokens the source has too, ending at `index`."""
        most = min(_CONTEXT, len(output), index + 1)
        return next((n for n in range(most) if output[-1 - n] != self.source[index - n]), most)
