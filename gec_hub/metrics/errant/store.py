"""The edits that ERRANT has found, kept on disk so that no pair of sentences is parsed twice.

The store holds no text, since that may be a hidden test set: only hashes, offsets and error types. It is
never needed. If it is damaged, locked or cannot be written, the work is done again.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

from gec_hub.formats.cache import cache_folder

MAX_PAIRS = 1_000_000
"""About 100 MB. The oldest go first."""
_CHUNK = 500

Found = list[tuple[int, int, int, int, str]]
"""Each edit's span in the source and in the correction, and its type."""


def key_of(*parts: object) -> bytes:
    """`parts` are everything that the edits depend on."""
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).digest()


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    path = cache_folder() / "errant.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    try:
        with closing(sqlite3.connect(path, timeout=2)) as database, database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS pairs (key BLOB PRIMARY KEY, edits BLOB, crc INTEGER)"
            )
            yield database
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):  # Damaged, and not merely busy or full.
            path.unlink(missing_ok=True)
        raise


def recall(keys: Sequence[bytes]) -> dict[bytes, Found]:
    found = {}
    with suppress(OSError, sqlite3.Error), _opened() as database:
        for start in range(0, len(keys), _CHUNK):
            chunk = keys[start : start + _CHUNK]
            query = f"SELECT key, edits, crc FROM pairs WHERE key IN ({','.join('?' * len(chunk))})"
            for key, edits, crc in database.execute(query, chunk):
                if isinstance(edits, bytes) and zlib.crc32(key + edits) == crc:
                    found[key] = list(map(tuple, json.loads(edits)))
    return found


def keep(found: Mapping[bytes, Found]) -> None:
    rows = ((key, json.dumps(edits, separators=(",", ":")).encode()) for key, edits in found.items())
    with suppress(OSError, sqlite3.Error), _opened() as database:
        database.executemany(
            "INSERT OR REPLACE INTO pairs VALUES (?, ?, ?)",
            ((key, edits, zlib.crc32(key + edits)) for key, edits in rows),
        )
        database.execute("DELETE FROM pairs WHERE rowid <= (SELECT max(rowid) FROM pairs) - ?", [MAX_PAIRS])
