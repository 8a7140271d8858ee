"""What a language model is asked, whether it runs here or behind an endpoint. Nothing here imports torch."""

from collections.abc import Sequence
from itertools import islice
from os import PathLike
from typing import NamedTuple

from gec_hub.core import InputError
from gec_hub.formats.lines import StrPath
from gec_hub.text import get_language

DEFAULT_PROMPT = (
    "Correct the grammar, spelling and punctuation of this {language} text. Change as little as possible. "
    "Reply with the corrected text alone, or with the same text if it has no errors.\n\n{text}"
)
MAX_EXAMPLES = 100

Examples = StrPath | Sequence[Sequence[str]]
"""Pairs of a source and its correction, or a file of them."""
Message = dict[str, str]


class Prompt(NamedTuple):
    template: str
    """Holds `{text}`."""
    examples: Sequence[Sequence[str]] = ()

    def messages(self, text: str) -> list[Message]:
        """Examples are earlier turns. There is no system message, which some models refuse."""
        turns = [turn for source, target in self.examples for turn in (self._ask(source), target)]
        roles = ("user", "assistant")
        return [{"role": roles[at % 2], "content": turn} for at, turn in enumerate([*turns, self._ask(text)])]

    def _ask(self, text: str) -> str:
        return self.template.replace("{text}", text)


def _read_examples(path: StrPath, language: str) -> list[tuple[str, str]]:
    from gec_hub.corpora import read

    join = get_language(language).join
    pairs = []
    for example in islice((one for one in read(path) if one.references), MAX_EXAMPLES + 1):
        source, target = example.source, example.corrected(example.references[0])
        tokenised = example.unit == "word"
        pairs.append((join(source.split()), join(target.split())) if tokenised else (source, target))
    return pairs


def make_prompt(language: str, template: str | None = None, examples: Examples = ()) -> Prompt:
    """The text goes where `template` says `{text}`, or else after it. `{language}` is the language's name."""
    template = DEFAULT_PROMPT if template is None else template
    if "{text}" not in template:
        template = f"{template}\n\n{{text}}" if template else "{text}"
    pairs = _read_examples(examples, language) if isinstance(examples, str | PathLike) else examples
    if len(pairs) > MAX_EXAMPLES or any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
        raise InputError(f"examples are up to {MAX_EXAMPLES} pairs, each of a sentence and its correction")
    return Prompt(template.replace("{language}", get_language(language).name), [list(pair) for pair in pairs])
