"""English transformations. One tag serves every word: "past tense" mends "go" and "buy" alike."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from gec_hub import spelling
from gec_hub.core import Edit
from gec_hub.formats.lines import StrPath
from gec_hub.lexicon import Morphology, Tables, WordClasses, installed, match_case
from gec_hub.models.tagger.inputs import ATTACHED
from gec_hub.models.tagger.tags import Change, Grammar
from gec_hub.spelling.forms import is_compound, is_derived
from gec_hub.spelling.lexicon import Lexicon, corpora_of

CLASSES_FILE = "classes.json"
_FORMS = {
    "NN": "NOUN:NUM", "NNS": "NOUN:NUM", "VB": "VERB:FORM", "VBZ": "VERB:SVA", "VBD": "VERB:TENSE",
    "VBN": "VERB:FORM", "VBG": "VERB:FORM", "JJ": "ADJ:FORM", "JJR": "ADJ:FORM", "JJS": "ADJ:FORM",
}  # fmt: skip
# How many of each ranked list get a tag.
_RANKED = {"NOUN": 2, "ADJ": 2, "ADV": 1, "VERB": 1, "ALIKE": 3, "SPELL": 4, "NEAR": 5}
_CATEGORIES = {
    "ARTICLE": "DET", "POSSESSIVE": "DET", "DETERMINER": "DET", "SUBJECT": "PRON", "PRONOUN": "PRON",
    "RELATIVE": "PRON", "PREPOSITION": "PREP", "TO": "PREP", "PARTICLE": "PART", "CONJUNCTION": "CONJ",
    "SUBORDINATOR": "CONJ", "MODAL": "VERB:TENSE", "BE": "VERB:TENSE", "HAVE": "VERB:TENSE",
    "DO": "VERB:TENSE", "RB": "ADV",
}  # fmt: skip
_CLOSING = frozenset([*",.;:!?)]}%", "...", "'s", "'m", "'d", "'re", "'ve", "'ll", "n't"])
_OPENING = frozenset("([{$£€")
_LONGEST_WORD = 40


def word_assets(classes: WordClasses) -> dict[str, bytes]:
    """The files from which `English.from_assets` gives each tag the meaning that it has now."""
    return {**installed().files(), CLASSES_FILE: json.dumps(classes._asdict()).encode()}


class English(Grammar):
    transformations = (
        *("MERGE", "HYPHENATE", "SPLIT", "LOWER", "CAPITALISE", "UNCONTRACT", "CONTRACT", "DEHYPHENATE"),
        *_FORMS,
        *(f"{name}_{rank}" for name, count in _RANKED.items() for rank in range(count)),
    )

    def __init__(self, words: Morphology, checker: spelling.SpellChecker):
        self.words, self.checker, self.agreement = words, checker, words.classes.agreement
        self._alone = lru_cache(1 << 15)(self._transform_alone)

    @classmethod
    def from_assets(cls, assets: Mapping[str, bytes], own_words: StrPath | None = None) -> "English":
        """`own_words` is the folder of a spell checker to use in place of the tagger's."""
        if CLASSES_FILE in assets:
            tables, classes = Tables.from_files(assets), assets[CLASSES_FILE]
        else:  # 0.2.0 saved no tables.
            tables, classes = installed(), Path(__file__).with_name("classes-0.2.0.json").read_bytes()
        words = Morphology(tables, WordClasses(**json.loads(classes)))
        return cls(
            words,
            spelling.load(own_words) if own_words else spelling.SpellChecker(Lexicon(corpora_of(tables))),
        )

    def transform(self, tokens: Sequence[str], index: int) -> Mapping[str, Change]:
        token, following = tokens[index], tokens[index + 1] if index + 1 < len(tokens) else ""
        changes = self._alone(token)
        if token.isalpha() and following.isalpha():
            changes = {**changes, "HYPHENATE": Change(f"{token}-{following}", 2, "ORTH")}
            # Most corpora tokenise "cannot" as two words.
            if self.words.count(joined := (token + following).lower()) and joined != "cannot":
                changes["MERGE"] = Change(token + following.lower(), 2, "ORTH")
        elif (
            token.isalpha()
            and following in ("'s", "'re")
            and (bare := self.words.bare(token.lower(), following))
        ):
            changes = {**changes, "UNCONTRACT": Change(match_case(bare, token), 2, "OTHER")}
        return changes

    def _transform_alone(self, token: str) -> dict[str, Change]:
        word = token.lower()
        if not word[0].isalpha() or len(word) > _LONGEST_WORD:
            return {}
        found = {tag: (form, self._form_category(word, tag)) for tag, form in self.words.forms(word).items()}
        ranked = [(part, members, "MORPH") for part, members in self.words.relatives(word).items()]
        ranked.append(("ALIKE", self.words.look_alikes(word), "OTHER"))
        ranked.append(("NEAR", self.words.neighbours(word) if self.words.count(word) else [], ""))
        for name, members, category in ranked:
            for rank, member in enumerate(members[: _RANKED.get(name, 0)]):
                found[f"{name}_{rank}"] = member, category or self._class_in_common(word, member)
        found = {
            name: (match_case(text, token), category)
            for name, (text, category) in (found | self._respaced(word)).items()
            if not self.words.is_variant(word, text)
        }
        for rank, suggestion in enumerate(self.checker.suggest(token, _RANKED["SPELL"])):
            found[f"SPELL_{rank}"] = suggestion, "SPELL"
        found |= {"LOWER": (word, "ORTH"), "CAPITALISE": (token[0].upper() + token[1:], "ORTH")}
        return {name: Change(text, 1, category) for name, (text, category) in found.items() if text != token}

    def _class_in_common(self, word: str, other: str) -> str:
        """Writing "of" for "on" is a wrong preposition, but "of" for "or" is only a slip."""
        category = self.category(word, other)
        return category if category == self.category(other, word) else "OTHER"

    def _respaced(self, word: str) -> dict[str, tuple[str, str]]:
        """The word with a space or an apostrophe more, or a hyphen less."""
        found = {}
        if pair := self.words.halves(word):
            found["SPLIT"] = " ".join(pair), "ORTH"
        if contraction := self.words.classes.contractions.get(word):
            found["CONTRACT"] = contraction, "OTHER"
        elif word.endswith("s") and "NOUN" in self.words.lemmas(word[:-1]):
            found["CONTRACT"] = f"{word[:-1]} 's", "NOUN:POSS"
        first, _, second = word.partition("-")
        if first.isalpha() and second.isalpha():
            closed = first + second
            found["DEHYPHENATE"] = closed if self.words.count(closed) else f"{first} {second}", "ORTH"
        return found

    def _form_category(self, word: str, tag: str) -> str:
        forms = self.words.forms(word)
        agrees = word in self.agreement.get(forms[tag], ()) or (tag == "VB" and word == forms.get("VBZ"))
        return "VERB:SVA" if agrees else _FORMS[tag]

    def category(self, wrong: str, right: str) -> str:
        wrong, right = wrong.lower(), right.lower()
        if wrong in self.agreement.get(right, ()):
            return "VERB:SVA"
        if (right or wrong) in ("'s", "'"):
            return "NOUN:POSS"
        return _CATEGORIES.get(self.words.class_of.get(right or wrong, "")) or super().category(wrong, right)

    def permits(self, tokens: Sequence[str], edit: Edit, thresholds: Mapping[str, float]) -> bool:
        if edit.start == len(tokens) and edit.replacement == ".":
            return len(tokens) >= thresholds["unfinished"] and tokens[-1] not in _CLOSING
        if self.words.is_variant(
            " ".join(tokens[edit.start : edit.end]).lower(), (edit.replacement or "").lower()
        ):
            return False
        if edit.type in ("R:ORTH", "R:PUNCT"):
            return (edit.confidence or 0) > thresholds["style"]
        return edit.type != "R:SPELL" or self._may_respell(tokens, edit)

    def _may_respell(self, tokens: Sequence[str], edit: Edit) -> bool:
        """Nearly every unlisted word in training is a misspelling, but in use many are names or jargon.

        So one that looks like a real word is respelt only if the spell checker would respell it too.
        """
        token, listed = tokens[edit.start], self.checker.lexicon
        if not (token[0].isupper() or is_derived(token, listed) or is_compound(token, listed)):
            return True
        left = max(edit.start - 1, 0)
        (agreed,) = self.checker.correct([tokens[left : edit.start + 2]])
        return any(left + other.start == edit.start for other in agreed)

    def fold(self, word: str, opens: bool) -> str:
        lower = word.lower()
        common = lower in self.words.class_of or self.words.lemmas(lower)
        return lower if opens and common and word.istitle() and word != "I" else word

    def unfold(self, word: str, model: str) -> str:
        return word[0].upper() + word[1:] if model[0].isupper() else word

    def as_written(self, tokens: Sequence[str]) -> list[str]:
        """Undo the spaces of tokenisation, since the encoder learnt from text that has none."""
        written: list[str] = []
        attach, quoted = True, False
        for index, token in enumerate(tokens):
            closes = token in _CLOSING or (token == '"' and quoted)
            closes |= token == "'" and tokens[index - 1].endswith("s")
            if token == "n't" and index:
                written[-1] += "n"
                token = "'t"
            written.append(ATTACHED + token if attach or closes else token)
            quoted ^= token == '"'
            attach = token in _OPENING or (token == '"' and quoted)
        return written
