"""LanguageTool's HTTP protocol, which editors, LibreOffice and browser add-ons speak."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from http import HTTPStatus
from threading import Lock

from gec_hub.core import Corrector, InputError, LimitError
from gec_hub.core.version import __version__
from gec_hub.documents import Proofreader
from gec_hub.documents.files import language_of
from gec_hub.serving.annotated import Annotated, Piece, pieces_of
from gec_hub.serving.http import Reply, Request, json_reply
from gec_hub.serving.matches import Json, Rule, matches
from gec_hub.serving.memory import remembering
from gec_hub.text import get_language

MAX_CHARACTERS = 300_000
_REGIONS = {"en": ("US", "GB", "AU", "CA", "NZ", "ZA"), "ja": ("JP",), "zh": ("CN", "TW"), "de": ("DE",)}
"""Clients ask by region, and offer only the languages that are listed. One model serves them all."""
_SOFTWARE = {"name": "gec-hub", "version": __version__, "buildDate": "", "apiVersion": 1, "status": ""}


class LanguageTool:
    """`loaders` has a function for each language, which is called when its first text arrives."""

    def __init__(
        self,
        loaders: Mapping[str, Callable[[], Proofreader]],
        protect: Iterable[str] = (),
        quotations: bool = False,
    ):
        self._loaders, self._protect, self._quotations = loaders, list(protect), quotations
        self._locks = {code: Lock() for code in loaders}
        self._loaded: dict[str, Proofreader] = {}

    def proofreader(self, code: str) -> Proofreader:
        with self._locks[code]:
            if code not in self._loaded:
                self._loaded[code] = remembering(self._loaders[code]())
            return self._loaded[code]

    def answer(self, request: Request) -> Reply:
        path = request.path.rstrip("/").replace("//", "/")
        if path == "/v2/check":
            return json_reply(self._check(request.fields))
        if path == "/v2/languages":
            return json_reply(list(self._languages()))
        if path == "/v2/maxtextlength":
            return Reply(str(MAX_CHARACTERS))
        if not path:
            return Reply("gec-hub is running. Give this address to an editor as its LanguageTool server.\n")
        return self.refuse(request, HTTPStatus.NOT_FOUND, "there is only /v2/check and /v2/languages")

    def refuse(self, request: Request, status: int, problem: str) -> Reply:
        """As plain text, since some clients take any JSON for success."""
        return Reply(f"Error: {problem}\n", status=status)

    def _languages(self) -> Iterator[Json]:
        for code in self._loaders:
            name = get_language(code).name
            yield {"name": name, "code": code, "longCode": code}
            for region in _REGIONS.get(code, ()):
                yield {"name": f"{name} ({region})", "code": code, "longCode": f"{code}-{region}"}

    def _check(self, fields: Mapping[str, str]) -> Json:
        annotated, asked = _text(fields), fields.get("language")
        if not asked:
            raise InputError("give the text's `language`, such as en-US, or auto")
        detected = language_of(annotated.text.splitlines()) if annotated.text.strip() else "en"
        language = get_language(detected if asked == "auto" else asked)
        if asked != "auto" and language.code not in self._loaders:
            raise InputError(
                f"no model is loaded for {language.name}; choose from {', '.join(self._loaders)}"
            )
        checks = language.code in self._loaders
        found = self._matches(language.code, annotated) if checks else ()
        return {
            "software": _SOFTWARE,
            "warnings": {"incompleteResults": not checks},
            "language": {
                "name": language.name,
                "code": _variant(language.code, fields) if asked == "auto" else asked,
                "detectedLanguage": {
                    "name": get_language(detected).name,
                    "code": _variant(detected, fields),
                    "confidence": 1.0,
                },
            },
            "matches": [match for rule, match in found if _is_enabled(rule, fields)],
        }

    def _matches(self, code: str, annotated: Annotated) -> Iterator[tuple[Rule, Json]]:
        proofreader = self.proofreader(code)
        detect, offset = not isinstance(proofreader.system, Corrector), 0
        for part in proofreader.stream(
            [annotated.text], detect, protect=self._protect, quotations=self._quotations, syntax="markdown"
        ):
            yield from matches(part, offset, annotated)
            offset += len(part.source)


def _text(fields: Mapping[str, str]) -> Annotated:
    if ("text" in fields) == ("data" in fields):
        raise InputError("give either `text` or `data`")
    annotated = Annotated(
        pieces_of(fields["data"]) if "data" in fields else [Piece(fields["text"], fields["text"])]
    )
    if len(annotated.text) > MAX_CHARACTERS:
        raise LimitError(f"a text may have {MAX_CHARACTERS:,} characters, not {len(annotated.text):,}")
    return annotated


def _listed(fields: Mapping[str, str], *names: str) -> list[str]:
    return [item.strip() for name in names for item in fields.get(name, "").split(",")]


def _variant(code: str, fields: Mapping[str, str]) -> str:
    """A detected language's code, with the region that the client prefers."""
    usual = [f"{code}-{region}" for region in _REGIONS.get(code, ())]
    variants = [*_listed(fields, "language", "preferredVariants"), *usual]
    return next((variant for variant in variants if variant.startswith(f"{code}-")), code)


def _is_enabled(rule: Rule, fields: Mapping[str, str]) -> bool:
    names = {rule.id, rule.category}
    if fields.get("enabledOnly") == "true":
        return not names.isdisjoint(_listed(fields, "enabledRules", "enabledCategories"))
    return names.isdisjoint(_listed(fields, "disabledRules", "disabledCategories"))
