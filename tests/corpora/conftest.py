import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gec_hub.corpora import download


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """An empty download cache, and no corpora from the environment."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HF_HOME", str(home))
    monkeypatch.delenv("GEC_HUB_DATA", raising=False)
    return lambda: sorted(p.name for p in home.rglob("*") if p.is_file() and p.suffix != ".lock")


@pytest.fixture
def pack():
    """The bytes of a `tar.gz` or `zip` archive of `{name: text}`."""

    def pack(files, kind="tar.gz"):
        buffer = io.BytesIO()
        if kind == "zip":
            with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
                for name, text in files.items():
                    archive.writestr(name, text)
        else:
            with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
                for name, text in files.items():
                    member = text if isinstance(text, tarfile.TarInfo) else tarfile.TarInfo(name)
                    data = b"" if member is text else text.encode()
                    member.size = len(data)
                    archive.addfile(member, io.BytesIO(data))
        return buffer.getvalue()

    return pack


@pytest.fixture
def server(monkeypatch):
    """A loopback server for `server.files`. `server.extra` bytes are promised and never sent.

    Each of `server.faults` shapes one reply: a status, `no length`, or `cut`, which is half with no length.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            httpd.requests.append(self.path)
            if self.path[1:] not in httpd.files:
                return self.send_error(404)
            body, fault = httpd.files[self.path[1:]], httpd.faults and httpd.faults.pop(0)
            if isinstance(fault, int):
                return self.send_error(fault)
            self.send_response(200)
            if not fault:
                self.send_header("Content-Length", str(len(body) + httpd.extra))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

        def log_message(self, *arguments):
            pass

    httpd = HTTPServer(("127.0.0.1", 0), Handler)
    httpd.files, httpd.requests, httpd.extra, httpd.faults = {}, [], 0, []
    monkeypatch.setattr(download, "PAUSES", (0, 0, 0))
    httpd.url = f"http://127.0.0.1:{httpd.server_port}"
    monkeypatch.delenv("HF_HUB_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
    yield httpd
    httpd.shutdown()
    httpd.server_close()
