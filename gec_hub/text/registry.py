"""The Language for a code, or for a text."""

import re
from functools import cache

from gec_hub.core import InputError
from gec_hub.text.chinese import Chinese
from gec_hub.text.english import English
from gec_hub.text.identify import names, plain_language
from gec_hub.text.japanese import Japanese
from gec_hub.text.language import Language, Unspaced

_OWN = {
    language.code: language
    for language in (English("en", "English"), Japanese("ja", "Japanese"), Chinese("zh", "Chinese"))
}
_LONG_CODES = {"eng": "en", "jpn": "ja", "zho": "zh", "chi": "zh", "cmn": "zh"}
_UNSPACED = frozenset({"bo", "dz", "km", "lo", "my", "th", "yue"})
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{1,8})*")


@cache
def get_language(code: str) -> Language:
    """The language with this ISO 639 code. A region or script, as in `en-GB` or `zh-Hant`, is dropped."""
    tag = _TAG.fullmatch(str(code).lower())
    primary = _LONG_CODES.get(tag[1], tag[1]) if tag else ""
    if primary in _OWN:
        return _OWN[primary]
    if len(primary) < 3 and primary not in names():
        raise InputError(f"unknown language {code!r}; give an ISO 639 code, such as en, ja, zh, de or uk")
    return (Unspaced if primary in _UNSPACED else Language)(primary, names().get(primary, primary))


def language_code(code: str) -> str:
    """A user's code, checked and in its plain form. It serves as the `type` of a `--lang` option."""
    return get_language(code).code


def identify_language(text: str) -> Language:
    """The language that text is in. It is English unless it is plainly something else."""
    return get_language(plain_language(text) or "en")
