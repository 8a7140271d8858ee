"""Replies on disk, each saved as it arrives, so that no request is paid for twice."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gec_hub.core import InputError
from gec_hub.models.endpoint.client import Reply


def request_digest(address: str, body: Mapping[str, Any]) -> bytes:
    return hashlib.sha256(json.dumps([address, body], sort_keys=True).encode()).digest()


class ReplyStore:
    """Threads and processes may share it. With no path, the replies are kept in memory."""

    def __init__(self, path: Path | None):
        self.path, self._lock = path, threading.Lock()
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # The replies are the user's text.
        self._database = sqlite3.connect(
            path or ":memory:", 60, isolation_level=None, check_same_thread=False
        )
        self._run("CREATE TABLE IF NOT EXISTS replies (request BLOB PRIMARY KEY, text TEXT, finish TEXT)")

    def _run(self, statement: str, values: Sequence[object] = ()) -> Any:
        try:
            with self._lock:
                return self._database.execute(statement, values).fetchone()
        except sqlite3.Error as error:
            raise InputError(
                f"replies cannot be kept here ({error}); name another cache", self.path
            ) from error

    def get(self, request: bytes) -> Reply | None:
        row = self._run("SELECT text, finish FROM replies WHERE request = ?", [request])
        return row and Reply(*row)

    def put(self, request: bytes, reply: Reply) -> None:
        self._run("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", [request, *reply])
