"""An OpenAI-compatible endpoint, played by a server on loopback."""

import json
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import gec_hub
from gec_hub.core import GecError, InputError, apply_to_tokens
from gec_hub.models.endpoint import client

KEY = "sk-never-shown"
SENTENCES = [f"He go to class {number} .".split() for number in range(12)]
FIXED = [f"He goes to class {number} ." for number in range(12)]


def completion(text, finish="stop"):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish}]}, {}


def correcting(text):
    return completion(f'Here is the corrected sentence:\n\n"{text.replace("go ", "goes ")}"')


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments): ...

    def reply(self, status, body, headers):
        content = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def do_GET(self):
        self.reply(200, {"data": [{"id": name} for name in self.server.models]}, {})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        self.reply(*self.server.answer(body["messages"][-1]["content"].rpartition("\n")[2]))


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv(client.KEY_VARIABLE, KEY)
    monkeypatch.setattr(client, "_FIRST_WAIT", 0.001)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.models, running.requests, running.answer = ["tiny"], [], correcting
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def run(url, sentences=SENTENCES, **options):
    edits = gec_hub.load(url, **options).system.correct(sentences)
    return [" ".join(apply_to_tokens(*both)) for both in zip(sentences, edits, strict=True)]


def test_what_is_sent(server):
    options = {"prompt": "Fix this {language}.", "examples": [("I is.", "I am.")]}
    parameters = {"temperature": None, "seed": 1}
    assert run(
        f"{server.url}/v1/#org/big", [SENTENCES[0], [], SENTENCES[0]], parameters=parameters, **options
    ) == [
        FIXED[0],
        "",
        FIXED[0],
    ]
    turns = ["Fix this English.\n\nI is.", "I am.", "Fix this English.\n\nHe go to class 0."]
    messages = [{"role": r, "content": c} for r, c in zip(["user", "assistant", "user"], turns, strict=True)]
    body = {"model": "org/big", "max_tokens": 1024, "seed": 1, "messages": messages}
    assert server.requests == [("/v1/chat/completions", f"Bearer {KEY}", body)]


def test_the_command_corrects_a_document(server, cli):
    assert (
        cli("correct", "--model", server.url, stdin="He go to class today.\n").out
        == "He goes to class today.\n"
    )


def test_verbatim_output_is_not_unwrapped(server):
    assert run(server.url, SENTENCES[:1], verbatim=True) == [f'Here is the corrected sentence: "{FIXED[0]}"']


def test_no_more_requests_are_open_than_allowed(server):
    slots, together = threading.Semaphore(3), threading.Barrier(3, timeout=30)

    def answer(text):
        if not slots.acquire(blocking=False):
            return 400, "too many", {}
        together.wait()
        slots.release()
        return correcting(text)

    server.answer = answer
    assert run(server.url, concurrency=3) == FIXED


def test_a_stopped_run_resumes_without_asking_again(server, tmp_path):
    server.answer = lambda text: (
        correcting(text) if len(server.requests) <= 5 else (401, f"bad key {KEY}", {})
    )
    with pytest.raises(GecError, match=r"refused access \(401\)") as error:
        run(server.url, concurrency=1)
    server.answer, server.requests = correcting, []
    assert run(server.url) == run(server.url) == FIXED
    assert len(server.requests) == 7
    (store,) = tmp_path.rglob("*.sqlite")
    assert KEY not in str(error.value) and KEY.encode() not in store.read_bytes()
    run(server.url, SENTENCES[:1], prompt="Another prompt.")
    run(server.url, SENTENCES[:1], cache=False)
    assert len(server.requests) == 9


def test_retry_after_is_honoured(server):
    times = []

    def answer(text):
        times.append(time.monotonic())
        return [(429, {}, {"Retry-After": 0.3}), (503, {}, {}), correcting(text)][len(times) - 1]

    server.answer = answer
    assert run(server.url, SENTENCES[:1]) == FIXED[:1]
    assert times[1] - times[0] >= 0.3
    server.answer = lambda text: (429, {}, {"Retry-After": formatdate(time.time() + 9000, usegmt=True)})
    with pytest.raises(GecError, match=r"a pause of [89],\d{3} s"):
        run(server.url)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (completion("He goes to", "length"), "cut off; raise max_tokens"),
        (completion(None, "content_filter"), "ended the reply early"),
        (completion(" "), "was empty"),
        ((500, f"broken {KEY}", {}), r"answered 500 \(.broken \[key\]"),
        ((200, {"error": "busy"}, {}), "not a chat completion"),
    ],
)
def test_a_failed_reply_is_never_passed_off_as_no_change(server, caplog, answer, reason):
    server.answer = lambda text: answer if "1" in text else correcting(text)
    with pytest.raises(GecError, match=f"1 of 3 sentences got no whole reply.*class 1.*{reason}"):
        run(server.url, SENTENCES[:3])
    assert run(server.url, SENTENCES[:3], on_failure="keep") == [FIXED[0], "He go to class 1 .", FIXED[2]]
    assert "1 of 3 sentences got no whole reply" in caplog.text


def test_a_reply_that_is_no_correction_is_reported(server, caplog):
    server.answer = lambda text: completion("Sorry, I cannot help with that.")
    assert run(server.url, SENTENCES[:1]) == ["He go to class 0 ."]
    assert "was not a correction, as in 'Sorry" in caplog.text


def test_a_server_that_only_fails_is_not_asked_about_every_sentence(server):
    server.answer = lambda text: (400, "unknown parameter", {})
    with pytest.raises(GecError, match=r"10 requests in a row failed.*unknown parameter"):
        run(server.url, [[str(number)] for number in range(2000)], on_failure="keep")
    assert len(server.requests) < 1000


def test_text_goes_only_to_the_given_address(server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.delenv("no_proxy", raising=False)
    server.answer = lambda text: (307, {}, {"Location": f"{server.url}/elsewhere"})
    with pytest.raises(GecError, match="redirects elsewhere"):
        run(server.url, SENTENCES[:1])
    assert [path for path, *_ in server.requests] == ["/v1/chat/completions"]


def test_mistakes_are_named(server):
    server.models = ["a", "b"]
    with pytest.raises(InputError, match="serves a, b; name one"):
        run(server.url)
    with pytest.raises(InputError, match="no password or query") as error:
        run(f"{server.url}/v1?key={KEY}")
    assert KEY not in str(error.value)
    with pytest.raises(InputError, match="concurrency must be"):
        run(server.url, concurrency=0)
    server.shutdown()
    server.server_close()
    with pytest.raises(GecError, match="cannot reach"):
        run(server.url)
