"""Cut a stream of text into chunks that can each be read alone, so that memory stays flat."""

from collections.abc import Callable, Iterable, Iterator

CHUNK = 1 << 16


def chunks(pieces: Iterable[str], last_cut: Callable[[str], int]) -> Iterator[str]:
    """The same text, in chunks. `last_cut` gives the last place to cut a buffer at, or 0 for none."""
    buffer, wanted = "", CHUNK
    for piece in pieces:
        for start in range(0, len(piece), CHUNK):
            buffer += piece[start : start + CHUNK]
            if len(buffer) > wanted:
                cut = last_cut(buffer)
                if cut:
                    yield buffer[:cut]
                buffer = buffer[cut:]
                wanted = max(CHUNK, 2 * len(buffer))
    if buffer:
        yield buffer


def after_last_line(text: str) -> int:
    return text.rfind("\n") + 1
