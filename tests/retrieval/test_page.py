import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from gec_hub.core import GecError
from gec_hub.serving import Server


def get(server, path="/api/search", headers=(), **parameters):
    with closing(HTTPConnection(*server.server_address)) as connection:
        connection.request("GET", f"{path}?{urlencode(parameters)}", headers=dict(headers))
        reply = connection.getresponse()
        return reply.status, json.load(reply)


def test_the_api(server):
    status, answer = get(server, q="🙂 She go home.", examples=1)
    [place] = answer["places"]
    assert (status, place["kind"], place["start"], place["end"]) == (200, "error", 6, 8)
    assert (place["groups"][0]["correction"], place["groups"][0]["count"]) == ("goes", 5)
    assert place["groups"][0]["pairs"][0]["correction"]["spans"] == [[4, 8]]
    assert get(server, q="日本語")[1]["language"] == "ja"
    assert [index["language"] for index in get(server, "/api/indexes")[1]] == ["en", "ja"]


@pytest.mark.parametrize(
    "parameters", [{}, {"q": "a" * 1001}, {"q": "a", "word": "x"}, {"q": "a", "lang": "zh"}]
)
def test_a_bad_request_says_why(server, parameters):
    status, reply = get(server, **parameters)
    assert status == 400 and reply["error"]


def test_it_answers_only_on_and_as_loopback(server):
    assert server.server_address[0] == "127.0.0.1"
    assert get(server, headers={"Host": "other.example"}, q="go")[0] == 403
    assert get(server, headers={"Host": "localhost:1"}, q="go")[0] == 200
    assert get(server, "/../index.json")[0] == 404
    with pytest.raises(GecError, match="--port"):
        Server(server.application, port=server.server_port)


def test_twenty_clients_get_their_own_answers(server):
    queries = [f"本が{number}冊" if number % 2 else f"She go {number}" for number in range(60)]
    with ThreadPoolExecutor(20) as clients:
        assert list(clients.map(lambda query: get(server, q=query)[1]["query"], queries)) == queries


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("needs chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, server):
    page, requests = browser.new_page(viewport={"width": 340, "height": 700}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server.url)
    yield page
    assert all(url.startswith(server.url) for url in requests)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.close()


def test_by_keyboard_on_a_phone(page):
    page.locator("input:focus").wait_for()
    page.keyboard.type("She go to class.\n")
    error = page.locator(".query .error")
    assert (
        error.inner_text() == "go" and error.evaluate("e => getComputedStyle(e).color") == "rgb(192, 28, 40)"
    )
    assert page.url.endswith("?q=She+go+to+class.&lang=")
    first, second = page.locator(".group").all()[:2]
    assert page.locator("h2").first.inner_text() == "go → goes"
    assert "The same mistake, 5 times" in first.inner_text()
    assert first.locator(".right b").all_inner_texts() == ["goes"] * 3
    assert not second.is_visible()
    page.locator(".rest > summary").first.press("Enter")
    second.locator("summary").press("Enter")
    assert second.locator(".pairs").is_visible()
    page.get_by_role("link", name="More examples").press("Enter")
    page.wait_for_url("**examples=30**")
    assert first.locator(".pairs li").count() == 5
    page.get_by_role("link", name="class", exact=True).press("Enter")
    assert page.locator("h2 .picked").inner_text() == "class"


def test_an_input_method_composes_without_searching(page, server):
    page.get_by_role("searchbox").focus()
    session = page.context.new_cdp_session(page)
    session.send("Input.imeSetComposition", {"text": "にほんご", "selectionStart": 4, "selectionEnd": 4})
    session.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    session.send("Input.insertText", {"text": "日本語が勉強する。"})
    assert page.url == server.url
    page.keyboard.press("Enter")
    assert page.locator(".query").inner_text() == "日本語が勉強する。"
    assert "が → を" in page.locator("h2").first.inner_text()


def test_a_word_chosen_in_a_long_text_shows_its_examples(page, server):
    page.goto(f"{server.url}?{urlencode({'q': 'We all like the class. ' * 40 + 'It is far.'})}")
    page.get_by_role("link", name="far", exact=True).click()
    page.wait_for_url("**#picked")
    assert 0 <= page.locator("#picked h2").bounding_box()["y"] < 700
    page.get_by_role("link", name="Back to this word").click()
    assert 0 <= page.get_by_role("link", name="far", exact=True).bounding_box()["y"] < 700


def test_far_too_much_text_gets_the_page_and_the_limit(page):
    page.get_by_role("searchbox").fill("日本語の文です。" * 1000)
    page.keyboard.press("Enter")
    assert "1000 characters" in page.get_by_role("alert").inner_text()


def test_queries_and_corpus_text_stay_text(page, server):
    query = 'He go "><script>alert(1)</script> ' + "w" * 200
    page.goto(f"{server.url}?{urlencode({'q': query})}")
    assert page.get_by_role("searchbox").input_value() == page.locator(".query").inner_text() == query
    assert "<img src=x onerror=alert(1)>" in page.locator("main").text_content()
    assert page.locator("script, img, i").count() == 0
