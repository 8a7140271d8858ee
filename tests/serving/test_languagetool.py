import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_hub.core import Edit
from gec_hub.documents import Proofreader
from gec_hub.serving import LanguageTool, Server, http, languagetool, memory
from gec_hub.serving.http import Request

FIXES = {
    ("She", "go"): (1, 2, "goes", "R:VERB:SVA"),
    ("the", "stauts"): (1, 2, "status", "R:SPELL"),
    ("to", "shop"): (1, 1, "the", "M:DET"),
    ("Then", "we"): (1, 1, ",", "M:PUNCT"),
    ("to", "to"): (0, 1, "", "U:PREP"),
    ("it", "'s"): (0, 2, "its", "R:OTHER"),
    ("本", "読"): (1, 1, "を", "M:PART"),
}


class Pairs:
    def __init__(self, language="en", unit="word"):
        self.language, self.unit, self.seen = language, unit, []

    def correct(self, sentences):
        self.seen += map(" ".join, sentences)
        if "crash" in self.seen[-1]:
            raise ValueError(self.seen[-1])
        return [
            [
                Edit(at + fix[0], at + fix[1], *fix[2:])
                for at in range(len(words))
                if (fix := FIXES.get(tuple(words[at : at + 2])))
            ]
            for words in sentences
        ]


def application(system=None):
    return LanguageTool(
        {"en": lambda: Proofreader(system or Pairs()), "ja": lambda: Proofreader(Pairs("ja", "char"))}
    )


def check(tool=None, **fields):
    return json.loads(
        (tool or application()).answer(Request("/v2/check", {"language": "en-US"} | fields)).text
    )


def underlined(text, reply):
    units = text.encode("utf-16-le")
    return [
        (
            units[2 * m["offset"] : 2 * (m["offset"] + m["length"])].decode("utf-16-le"),
            m["replacements"][0]["value"],
        )
        for m in reply["matches"]
    ]


@pytest.fixture(scope="module")
def server():
    with Server(application()) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


def post(server, headers=(), method="POST", **fields):
    with closing(HTTPConnection(*server.server_address)) as connection:
        connection.request(method, "/v2/check", urlencode({"language": "en"} | fields), dict(headers))
        reply = connection.getresponse()
        return reply.status, reply.read().decode(), reply.headers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("🙂🙂 She go home.", ("go", "goes")),
        ("We ran to shop today.", ("shop", "the shop")),
        ("Then we ran home.", ("Then", "Then,")),
        ("We want to to run.", ("to ", "")),
        ("We saw it's tail.", ("it's", "its")),
        ("私は本読みます。", ("本", "本を")),
    ],
)
def test_a_match_underlines_something_and_its_replacement_fits(text, expected):
    reply = check(text=text, language="auto")
    assert underlined(text, reply) == [expected]
    (match,) = reply["matches"]
    assert underlined(match["context"]["text"], {"matches": [match | match["context"]]}) == [expected]
    assert match["sentence"] in text and expected[0] in match["sentence"]


def test_offsets_count_markup_but_not_what_it_is_read_as():
    parts = [
        {"markup": "<p title='🙂'>", "interpretAs": "\n\n"},
        {"text": "She "},
        {"markup": "<b>"},
        {"text": "g"},
        {"text": "o"},
        {"markup": "</b>"},
        {"text": " by "},
        {"markup": "$x$", "interpretAs": "Dummy0"},
        {"text": " to "},
        {"markup": "<i>"},
        {"text": "shop and it"},
        {"markup": "</i>"},
        {"text": "'s tail."},
    ]
    system = Pairs()
    reply = check(application(system), data=json.dumps({"annotation": parts}))
    written = "".join(part.get("text") or part["markup"] for part in parts)
    assert underlined(written, reply) == [("go", "goes"), ("shop", "the shop")]
    assert system.seen[0] == "She go by Foo to shop and it 's tail ."


@given(
    st.lists(
        st.sampled_from(["She go", "to shop", "Then we", "to to run", "it's", "🙂", "é", ".", "\n"]),
        max_size=8,
    )
)
def test_accepting_every_match_gives_the_corrected_text(pieces):
    text = " ".join(pieces)
    units = text.encode("utf-16-le")
    for match in reversed(check(text=text)["matches"]):
        start, new = 2 * match["offset"], match["replacements"][0]["value"].encode("utf-16-le")
        units = units[:start] + new + units[start + 2 * match["length"] :]
    assert units.decode("utf-16-le") == Proofreader(Pairs()).correct(text).text


def test_rules_and_categories_are_switched_off():
    def rules(**fields):
        return [match["rule"]["id"] for match in check(text="She go for the stauts.", **fields)["matches"]]

    assert rules(level="picky") == ["GEC_VERB_SVA", "GEC_SPELLER_RULE"]
    assert rules(disabledRules="X,GEC_VERB_SVA") == ["GEC_SPELLER_RULE"]
    assert rules(disabledCategories="TYPOS") == rules(enabledOnly="true", enabledCategories="GRAMMAR")
    assert rules(disabledCategories="TYPOS") == ["GEC_VERB_SVA"]


def test_a_detected_language():
    assert (
        check(text="She go.", language="auto", preferredVariants="de-AT,en-GB")["language"]["code"] == "en-GB"
    )
    dutch = check(text="Wij gaan morgen met de trein naar het strand.", language="auto")
    assert (dutch["language"]["code"], dutch["warnings"]["incompleteResults"]) == ("nl", True)


def test_only_new_sentences_are_read_and_few_are_remembered(monkeypatch):
    monkeypatch.setattr(memory, "SENTENCES", 3)
    system = Pairs()
    tool = application(system)
    for text in (
        "One is here. Two is here.",
        "One is here. Six is here.",
        "Ten is here.",
        "One is. Two is here.",
    ):
        check(tool, text=text)
    assert [sentence[:3] for sentence in system.seen] == ["One", "Two", "Six", "Ten", "One", "Two"]


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({}, 400),
        ({"text": "a", "data": "{}"}, 400),
        ({"data": '{"annotation": [{"text": 1}]}'}, 400),
        ({"data": "[" * 5000}, 400),
        ({"text": "a", "language": "de-DE"}, 400),
        ({"text": "a" * (languagetool.MAX_CHARACTERS + 1)}, 413),
        ({"text": "a" * http.MAX_BODY}, 413),
    ],
)
def test_errors_are_plain_text(server, fields, status):
    assert post(server, **fields)[0] == status
    assert post(server, **fields)[1].startswith("Error: ")


def test_an_oversized_request_is_refused_before_its_body_is_sent(server):
    with socket.create_connection(server.server_address, 5) as connection:
        connection.sendall(b"POST /v2/check HTTP/1.1\r\nContent-Length: 9999999999\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://site.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:3000"},
        {"Host": "site.example:8081", "Origin": "http://site.example:8081"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_a_web_page_is_refused(server, headers):
    status, _, replied = post(server, headers, text="She go.")
    assert status == 403 and "Access-Control-Allow-Origin" not in replied


@pytest.mark.parametrize("method", ["POST", "OPTIONS"])
def test_a_browser_add_on_is_answered(server, method):
    status, _, replied = post(server, {"Origin": "moz-extension://abc"}, method, text="She go.")
    assert (status, replied["Access-Control-Allow-Origin"]) == (200, "moz-extension://abc")


def test_no_text_is_logged_even_by_a_failure(server, caplog, capfd):
    assert post(server, text="My secret will crash it.")[0] == 500
    assert "ValueError" in caplog.text and "secret" not in caplog.text + "".join(capfd.readouterr())


def test_twenty_clients_get_their_own_answers(server):
    def offset(number):
        return json.loads(post(server, text="\n" * number + f"She go {number}.")[1])["matches"][0]["offset"]

    with ThreadPoolExecutor(20) as clients:
        assert list(clients.map(offset, range(60))) == list(range(4, 64))


def test_a_real_client(server, monkeypatch):
    client = pytest.importorskip("language_tool_python")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with client.LanguageTool("en-GB", remote_server=server.url) as tool:
        assert (
            tool.correct("🙂 Then we ran to shop. She go home.")
            == "🙂 Then, we ran to the shop. She goes home."
        )
