"""What `push` checks before it makes a repository. tests/training/test_hub.py has whole uploads."""

from types import SimpleNamespace

import pytest

from gec_hub.hub import push


@pytest.fixture
def metric(write):
    write("gec_m2/gec_m2.py", "")
    return lambda metadata: write("gec_m2/README.md", f"---\n{metadata}\n---\nText\n").parent


@pytest.mark.parametrize(
    ("metadata", "message"), [("license: CC BY 4.0", "such as cc-by-4.0"), ("a: b\nc: [", "not valid YAML")]
)
def test_a_bad_card_is_refused_unsent(cli, metric, metadata, message):
    assert message in cli("push", metric(metadata), "me/gec_m2", "--dry-run").err


def test_the_hub_judges_the_card_before_a_repository_is_made(cli, metric, monkeypatch):
    answer = SimpleNamespace(status_code=400, text='"sdk" must be one of')
    monkeypatch.setattr(push, "get_session", lambda: SimpleNamespace(post=lambda *_, **__: answer))
    monkeypatch.setattr(push, "_commit", lambda *_: pytest.fail("a repository was made"))
    assert '"sdk" must be one of' in cli("push", metric("sdk: none"), "me/gec_m2").err
