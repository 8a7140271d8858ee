"""A private HTTP server. It logs no request, and no web page that the user visits can use it."""

import json
import logging
import socket
import time
import traceback
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from typing import NamedTuple, Protocol
from urllib.parse import parse_qsl, urlsplit

from gec_hub.core import GecError, InputError, LimitError

logger = logging.getLogger(__name__)

MAX_BODY = 8 << 20
_MAX_FIELDS = 100
_LINGER = 2.0
"""Seconds for which the rest of a refused request is read. Unread, it would reset the connection."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_WEB_SCHEMES = ("http", "https", "file", "null")


class Request(NamedTuple):
    """`fields` are those of the address and of a form in the body. Empty ones are kept."""

    path: str
    fields: dict[str, str]


class Reply(NamedTuple):
    text: str
    kind: str = "text/plain"
    status: int = HTTPStatus.OK


def json_reply(body: object, status: int = HTTPStatus.OK) -> Reply:
    return Reply(json.dumps(body), "application/json", status)


class Application(Protocol):
    def answer(self, request: Request) -> Reply:
        """Called from many threads. A GecError becomes a refusal."""

    def refuse(self, request: Request, status: int, problem: str) -> Reply:
        """An error, in the form that this application's clients expect."""


class _Refusal(Exception):
    def __init__(self, status: int, problem: str):
        self.status, self.problem = status, problem


class _Handler(BaseHTTPRequestHandler):
    server: "Server"
    protocol_version, timeout, disable_nagle_algorithm = "HTTP/1.1", 30, True
    server_version, sys_version = "gec-hub", ""

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        application, request = self.server.application, Request(path, {})
        try:
            self._check_sender()
            request.fields.update(_fields(query.encode("latin-1")) | _fields(self._body()))
        except _Refusal as refusal:
            self._refuse(request, refusal.status, refusal.problem)
            return
        try:
            reply = Reply("") if self.command == "OPTIONS" else application.answer(request)
        except GecError as error:
            reply = application.refuse(request, _status(error), str(error))
        except Exception as error:
            # The exception's own message could quote the text.
            frames = "".join(traceback.format_tb(error.__traceback__))
            logger.error("A request failed with %s:\n%s", type(error).__name__, frames)
            reply = application.refuse(request, 500, "the request failed; the server's log says where")
        self._send(reply, self.headers.get("Origin"))

    do_POST = do_OPTIONS = do_GET

    def _check_sender(self) -> None:
        """Editors and browser add-ons may ask, and so may our own page. Another site may only link here."""
        host = self.headers.get("Host", "localhost")
        if not self.server.answers_to(host):
            raise _Refusal(HTTPStatus.FORBIDDEN, f"open this as {self.server.url}")
        if (origin := self.headers.get("Origin")) is not None:
            is_foreign = origin.partition(":")[0].lower() in _WEB_SCHEMES and origin != f"http://{host}"
        else:
            is_link = self.headers.get("Sec-Fetch-Dest") == "document"
            is_foreign = self.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link
        if is_foreign:
            raise _Refusal(HTTPStatus.FORBIDDEN, "web pages may not use this server")

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "0")
        if "Transfer-Encoding" in self.headers or not (length.isascii() and length.isdigit()):
            raise _Refusal(HTTPStatus.LENGTH_REQUIRED, "give the body's length as Content-Length")
        if len(length) > 12 or int(length) > MAX_BODY:
            raise _Refusal(413, f"a request may have {MAX_BODY >> 20} MB; send less text at a time")
        body = self.rfile.read(int(length))
        if body and self.headers.get_content_type() in ("application/json", "multipart/form-data"):
            raise _Refusal(415, "send the fields as application/x-www-form-urlencoded")
        return body

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """For a request that the standard library could not read."""
        is_long = code == HTTPStatus.REQUEST_URI_TOO_LONG
        words = self.raw_requestline[:200].decode("latin-1").split()  # type: ignore[attr-defined]
        path = words[1].partition("?")[0] if len(words) > 1 else ""
        problem = "this is far too long; send less text at a time" if is_long else HTTPStatus(code).phrase
        self.request_version = self.protocol_version
        self._refuse(Request(path, {}), code, problem)

    def _refuse(self, request: Request, status: int, problem: str) -> None:
        self.close_connection = True
        self._send(self.server.application.refuse(request, status, problem))
        self.connection.shutdown(socket.SHUT_WR)
        self.connection.settimeout(_LINGER)
        deadline = time.monotonic() + _LINGER
        while time.monotonic() < deadline and self.connection.recv(1 << 16):
            pass

    def _send(self, reply: Reply, origin: str | None = None) -> None:
        body = reply.text.encode(errors="replace")
        headers = _HEADERS | {
            "Content-Type": f"{reply.kind}; charset=utf-8",
            "Content-Length": str(len(body)),
        }
        if origin:
            headers |= {"Access-Control-Allow-Origin": origin, "Access-Control-Allow-Headers": "*"}
        if self.close_connection:
            headers["Connection"] = "close"
        self.send_response(reply.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        # An editor drops its request as soon as the user types again.
        with suppress(OSError):
            super().handle()

    def log_message(self, format: str, *arguments: object) -> None:
        """Requests hold people's text, and are not logged."""


def _fields(data: bytes) -> dict[str, str]:
    try:
        return dict(parse_qsl(data.decode(errors="replace"), True, max_num_fields=_MAX_FIELDS))
    except ValueError:
        raise _Refusal(HTTPStatus.BAD_REQUEST, "there are too many fields; percent-encode the text") from None


def _status(error: GecError) -> int:
    return 413 if isinstance(error, LimitError) else 400 if isinstance(error, InputError) else 503


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, application: Application, host: str = "127.0.0.1", port: int = 0):
        self.application = application
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except (OSError, OverflowError) as error:
            raise GecError(
                f"cannot listen on {host}:{port} ({error}); choose another --port or --host"
            ) from None
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.server_port}/"

    def answers_to(self, host: str) -> bool:
        """On loopback another site's name is refused, or the site could point it here and read from us."""
        if not ip_address(str(self.server_address[0])).is_loopback:
            return True
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name == "localhost" or ip_address(name).is_loopback
        except ValueError:
            return False
