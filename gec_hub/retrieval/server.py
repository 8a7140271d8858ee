"""The search page and its JSON API, as an application for `serving.Server`."""

from dataclasses import asdict
from http import HTTPStatus

from gec_hub.core import InputError
from gec_hub.retrieval import page
from gec_hub.retrieval.library import Library
from gec_hub.retrieval.results import Answer
from gec_hub.retrieval.search import MAX_QUERY, Searcher
from gec_hub.serving.http import Reply, Request, json_reply

_PARAMETERS = {"q", "lang", "word", "examples", "algorithm", "open"}


class ExampleSearch:
    def __init__(self, library: Library):
        self.library = library

    def answer(self, request: Request) -> Reply:
        fields = _parameters(request)
        if request.path == "/api/search":
            return json_reply(asdict(self._search(fields)))
        if request.path == "/api/indexes":
            return json_reply([_describe(searcher) for searcher in self.library.searchers.values()])
        if request.path == "/":
            answer = self._search(fields) if "q" in fields else None
            return Reply(page.render(self.library, fields, answer, None), "text/html")
        return self.refuse(request, HTTPStatus.NOT_FOUND, "there is only /, /api/search and /api/indexes")

    def refuse(self, request: Request, status: int, problem: str) -> Reply:
        if status == HTTPStatus.REQUEST_URI_TOO_LONG:
            problem = f"a query may have {MAX_QUERY} characters; search a sentence at a time"
        status = HTTPStatus.BAD_REQUEST if status == 413 and request.fields else status
        if request.path != "/" or status == HTTPStatus.FORBIDDEN:
            return json_reply({"error": problem}, status)
        return Reply(page.render(self.library, _parameters(request), None, problem), "text/html", status)

    def _search(self, fields: dict[str, str]) -> Answer:
        if "q" not in fields:
            raise InputError("give the sentence to search for as `q`")
        word, examples = (_number(fields, name) for name in ("word", "examples"))
        searcher = self.library.choose(fields["q"], fields.get("lang"))
        return searcher.search(
            fields["q"], word, 3 if examples is None else examples, fields.get("algorithm", "grouped")
        )


def _parameters(request: Request) -> dict[str, str]:
    return {name: value for name, value in request.fields.items() if name in _PARAMETERS and value.strip()}


def _number(fields: dict[str, str], name: str) -> int | None:
    try:
        return int(fields[name]) if name in fields else None
    except ValueError:
        raise InputError(f"`{name}` must be a whole number") from None


def _describe(searcher: Searcher) -> dict[str, object]:
    fields = {name: searcher.index.manifest[name] for name in ("language", "description", "pairs", "edits")}
    return fields | {"detector": searcher.detector is not None}
