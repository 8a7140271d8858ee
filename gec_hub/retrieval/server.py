"""The page and its JSON API over HTTP."""

import json
import logging
from dataclasses import asdict
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from gec_hub.core import GecError, InputError
from gec_hub.retrieval import page
from gec_hub.retrieval.library import Library
from gec_hub.retrieval.results import Answer

logger = logging.getLogger(__name__)

_PARAMETERS = {"q", "lang", "word", "examples", "algorithm", "open"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def _search(library: Library, request: dict[str, str]) -> Answer:
    options: dict[str, Any] = {
        name: request[name] for name in ("word", "examples", "algorithm") if name in request
    }
    for name in options.keys() & {"word", "examples"}:
        try:
            options[name] = int(options[name])
        except ValueError:
            raise InputError(f"`{name}` must be a whole number") from None
    if "q" not in request:
        raise InputError("give the sentence to search for as `q`")
    return library.choose(request["q"], request.get("lang")).search(request["q"], **options)


class _Handler(BaseHTTPRequestHandler):
    server: "Server"
    timeout = 30
    wbufsize = -1

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        query = query.encode("latin-1").decode(errors="replace")
        request = {name: value for name, value in parse_qsl(query) if name in _PARAMETERS and value.strip()}
        if not self._is_for_us():
            self._json(HTTPStatus.FORBIDDEN, {"error": f"open this page as {self.server.url}"})
        elif path == "/api/search":
            status, answer, problem = self._answer(request)
            self._json(status, asdict(answer) if answer else {"error": problem})
        elif path == "/api/indexes":
            self._json(HTTPStatus.OK, [_describe(one) for one in self.server.library.searchers.values()])
        elif path == "/":
            status, answer, problem = self._answer(request) if "q" in request else (HTTPStatus.OK, None, None)
            self._send(status, "text/html", page.render(self.server.library, request, answer, problem))
        else:
            self._json(HTTPStatus.NOT_FOUND, {"error": "there is only /, /api/search and /api/indexes"})

    def _is_for_us(self) -> bool:
        """On loopback another site's name is refused, or it could read the corpus by DNS rebinding."""
        if not ip_address(str(self.server.server_address[0])).is_loopback:
            return True
        try:
            host = urlsplit(f"//{self.headers.get('Host', 'localhost')}").hostname or ""
            return host == "localhost" or ip_address(host).is_loopback
        except ValueError:
            return False

    def _answer(self, request: dict[str, str]) -> tuple[HTTPStatus, Answer | None, str | None]:
        try:
            return HTTPStatus.OK, _search(self.server.library, request), None
        except InputError as error:
            return HTTPStatus.BAD_REQUEST, None, str(error)
        except Exception:
            logger.exception("A search failed.")
            return HTTPStatus.INTERNAL_SERVER_ERROR, None, "the search failed; the server's log says why"

    def _json(self, status: HTTPStatus, body: Any) -> None:
        self._send(status, "application/json", json.dumps(body, ensure_ascii=False))

    def _send(self, status: HTTPStatus, kind: str, text: str) -> None:
        body = text.encode(errors="replace")
        self.send_response(status)
        own = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (_HEADERS | own).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: Any) -> None:
        """Requests hold learners' sentences, and are not logged."""


def _describe(searcher: Any) -> dict[str, Any]:
    fields = {name: searcher.index.manifest[name] for name in ("language", "description", "pairs", "edits")}
    return fields | {"detector": searcher.detector is not None}


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, library: Library, host: str = "127.0.0.1", port: int = 8000):
        self.library = library
        try:
            super().__init__((host, port), _Handler)
        except (OSError, OverflowError) as error:
            raise GecError(
                f"cannot listen on {host}:{port} ({error}); choose another --port or --host"
            ) from None
        self.url = f"http://{host}:{self.server_port}/"
