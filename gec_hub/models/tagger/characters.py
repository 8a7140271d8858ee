"""What a tagger of Japanese or Chinese knows: which characters and words sound or look alike."""

import gzip
import json
from collections.abc import Mapping, Sequence
from functools import lru_cache

from rapidfuzz.distance import Postfix, Prefix

from gec_hub.core import Edit, apply_to_tokens
from gec_hub.lexicon import Likeness
from gec_hub.models.tagger.tags import Change, Grammar
from gec_hub.text.chinese import from_traditional, simplified, traditional

_FILE = "alike.json.gz"
_PARTICLES = frozenset("のにをがはとでもへ")
_STRAIGHT = str.maketrans("“”‘’—…", "\"\"''-.")
_READINGS, _LONGEST_WORD = 12, 4


def character_assets(likeness: Likeness, spellings: Sequence[Sequence[str]]) -> dict[str, bytes]:
    """The file from which `character_grammar` gives each tag the meaning that it has now."""
    tables = json.dumps({"characters": likeness.groups, "words": spellings}, ensure_ascii=False)
    return {_FILE: gzip.compress(tables.encode(), mtime=0)}


def character_grammar(language: str, assets: Mapping[str, bytes]) -> Grammar:
    if _FILE not in assets:
        return Grammar()
    tables = json.loads(gzip.decompress(assets[_FILE]))
    likeness = Likeness(tables["characters"])
    return Japanese(likeness, tables["words"]) if language == "ja" else Chinese(likeness)


class Characters(Grammar):
    def __init__(self, likeness: Likeness):
        self.likeness = likeness

    def alike(self, token: str) -> Mapping[str, str]:
        return self.likeness.alike(token)

    def category(self, wrong: str, right: str) -> str:
        return "SPELL" if right in self.alike(wrong) else super().category(wrong, right)


class Japanese(Characters):
    """A word may be converted again, to another of the same reading."""

    transformations = tuple(f"READING_{rank}" for rank in range(_READINGS))

    def __init__(self, likeness: Likeness, spellings: Sequence[Sequence[str]]):
        super().__init__(likeness)
        self.spellings: dict[str, list[Sequence[str]]] = {}
        for group in spellings:
            for word in group:
                self.spellings.setdefault(word, []).append(group)
        self._conversions = lru_cache(1 << 15)(self._convert)

    def transform(self, tokens: Sequence[str], index: int) -> Mapping[str, Change]:
        """Longer words come first. A change stands at the first character that it alters."""
        if not "\u4e00" <= tokens[index] <= "\u9fff":
            return {}
        changes: dict[tuple[str, int], Change] = {}
        for length in range(_LONGEST_WORD, 1, -1):
            for start in range(max(index - length + 1, 0), min(index, len(tokens) - length) + 1):
                word = "".join(tokens[start : start + length])
                for change in self._conversions(word, index - start) if word in self.spellings else ():
                    changes.setdefault(change[:2], change)
        return dict(zip(self.transformations, changes.values(), strict=False))

    def _convert(self, word: str, offset: int) -> list[Change]:
        """The word's other spellings that first differ from it at `offset`, without what both end in."""
        changes = []
        for other in (other for group in self.spellings[word] for other in group if other != word):
            old, new = word[offset:], other[offset:]
            if new and Prefix.similarity(word, other) == offset:
                kept = Postfix.similarity(old[1:], new[1:])
                changes.append(Change(" ".join(new[: len(new) - kept]), len(old) - kept, "SPELL", other))
        return changes

    def category(self, wrong: str, right: str) -> str:
        return "PART" if {wrong, right} - {""} <= _PARTICLES else super().category(wrong, right)


class Chinese(Characters):
    """Traditional text is read as simplified, so all that is learnt serves both scripts."""

    def standard(self, tokens: Sequence[str]) -> Sequence[str]:
        text = "".join(tokens)
        return from_traditional(text) if len(text) == len(tokens) and _traditionalism(text) > 0 else tokens

    def restore(self, tokens: Sequence[str], edits: list[Edit]) -> list[Edit]:
        script = _traditionalism("".join(tokens)) if edits else -1
        if script < 0:
            return edits
        restored, standard = [], self.standard(tokens)
        for edit in edits:
            text = "".join(apply_to_tokens(standard, [edit]))
            new = (edit.replacement or "").split()
            written = list(traditional(text)[edit.start : edit.start + len(new)])
            # Where nothing shows the script, only what is right in both may be written.
            if written != list(tokens[edit.start : edit.end]) and (script or written == new):
                restored.append(edit._replace(replacement=" ".join(written)))
        return restored

    def as_written(self, tokens: Sequence[str]) -> list[str]:
        """Chinese BERT knows neither capitals nor curved quotation marks."""
        return [token.lower().translate(_STRAIGHT) for token in tokens]


def _traditionalism(text: str) -> int:
    """How many more of the characters are only traditional than only simplified."""
    return sum(map(_script, text))


@lru_cache(1 << 14)
def _script(char: str) -> int:
    if simplified(char) != char:
        return 1
    # Big5 has the characters that are also traditional, as 后 and 里 are.
    return -1 if traditional(char) != char and not char.encode("big5", "ignore") else 0
