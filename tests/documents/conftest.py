import pytest

from gec_hub.core import Edit
from gec_hub.documents import Proofreader


class Rules:
    """A corrector from rules written `left [old>new] right`. `^` and `$` are the sentence's ends."""

    def __init__(self, *rules, language="en", unit="word", type="RULE"):
        self.language, self.unit, self.seen = language, unit, []
        self.rules, self.type = [], type
        for rule in rules:
            left, rest = rule.split("[", 1)
            change, right = rest.rsplit("]", 1)
            old, new = change.split(">")
            self.rules.append((left.split(), old.split(), new, right.split()))

    def correct(self, sentences):
        self.seen += [" ".join(words) for words in sentences]
        return [list(self._edits(["^", *words, "$"])) for words in sentences]

    def _edits(self, words):
        free = 1
        for start in range(1, len(words)):
            for left, old, new, right in self.rules:
                end = start + len(old)
                if start >= free and words[start - len(left) : end + len(right)] == [*left, *old, *right]:
                    yield Edit(start - 1, end - 1, new, self.type, (), 0.75)
                    free = end


@pytest.fixture
def rules():
    return lambda *lines, **options: Proofreader(Rules(*lines, **options))


@pytest.fixture
def english(rules):
    return rules("[go>goes]", "We [has>have]", "it [print>prints]", "[stauts>status]", "[preprint>reprint]")
