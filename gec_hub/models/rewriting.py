"""A corrector whose output is its model's own, line for line. Nothing here imports torch."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from gec_hub.core import Edit
from gec_hub.models.predictor import Sentences
from gec_hub.text import diff, get_language


class LineRewriter(ABC):
    """With `verbatim`, a model gets each line as it is tokenised, and all that it writes is its output."""

    def __init__(self, language: str, verbatim: bool):
        self._language, self.verbatim = get_language(language), verbatim
        self.language, self.unit = self._language.code, self._language.unit

    @abstractmethod
    def rewrite_lines(self, lines: Sequence[str]) -> list[str]:
        """What the model makes of each line, none of which is empty."""

    def _line(self, tokens: Sequence[str]) -> str:
        language = self._language
        line = language.separator.join(tokens) if self.verbatim else language.join(tokens, reversible=True)
        return line.encode(errors="replace").decode()

    def _tokens(self, line: str) -> list[str]:
        return (
            line.split() if self.verbatim and self._language.spaced else self._language.split(line, self.unit)
        )

    def correct(self, sentences: Sentences) -> list[list[Edit]]:
        lines = [self._line(tokens) for tokens in sentences]
        distinct = list(dict.fromkeys(filter(None, lines)))
        written = dict(zip(distinct, self.rewrite_lines(distinct), strict=True))
        return [
            self._edits(list(tokens), line, written.get(line, line))
            for tokens, line in zip(sentences, lines, strict=True)
        ]

    def _edits(self, tokens: list[str], line: str, output: str) -> list[Edit]:
        """A stretch that only our tokeniser cuts otherwise than the source is no edit."""
        if output == line:
            return []
        own = set() if self.verbatim else set(diff(tokens, self._tokens(line)))
        return [edit for edit in diff(tokens, self._tokens(output)) if edit not in own]
