"""The search page. It is rendered on the server and has no script, so the browser's own forms, links and
history serve input methods, keyboards and sharing.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import jinja2

from gec_hub.retrieval.library import Library
from gec_hub.retrieval.results import Answer
from gec_hub.retrieval.search import MAX_EXAMPLES, MAX_QUERY
from gec_hub.text import get_language

_OWN_NAMES = {"ja": "日本語", "zh": "中文"}
_TRY = {"en": "She go to school by a bus.", "ja": "毎日日本語が勉強します。", "zh": "我们明天在见。"}


class _Word(NamedTuple):
    gap: str
    text: str
    kinds: list[str]


def _words(answer: Answer) -> Iterator[_Word]:
    position = 0
    for start, end in answer.words:
        places = [place for place in answer.places if place.start <= start < place.end]
        kinds = {place.kind for place in places} | {"error" for place in places if place.fixed}
        yield _Word(answer.query[position:start], answer.query[start:end], sorted(kinds))
        position = end


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template("page.html")


def render(library: Library, request: dict[str, str], answer: Answer | None, problem: str | None) -> str:
    def link(**changes: Any) -> str:
        return "?" + urlencode({name: value for name, value in (request | changes).items() if value != ""})

    return _template().render(
        request=request,
        answer=answer,
        problem=problem,
        words=list(_words(answer)) if answer else [],
        link=link,
        searchers=library.searchers,
        names={code: _OWN_NAMES.get(code) or get_language(code).name for code in library.searchers},
        tries=_TRY,
        max_query=MAX_QUERY,
        max_examples=MAX_EXAMPLES,
    )
