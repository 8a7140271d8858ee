"""Choose among a sentence's possible errors, make them, and record the edits that undo them."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from gec_hub.core import Edit, Example, InputError, LimitError, Reference, Unit, apply_to_tokens
from gec_hub.core.extras import naming_extras
from gec_hub.core.validation import validated
from gec_hub.noise.slip import Rules, Slip
from gec_hub.noise.uniform import UniformRules
from gec_hub.noise.word_lists import read_confusions, read_words
from gec_hub.text import get_language

# A language's module has `LearnerRules(confusions)`, `NativeRules(confusions)` and `vocabulary()`.
_MODULES = {"en": "gec_hub.noise.english", "ja": "gec_hub.noise.japanese", "zh": "gec_hub.noise.chinese"}
# Writers differ, so a learner sentence's own rate is drawn from a gamma distribution of this shape.
_SPREAD = 3.0
MAX_LINE = 100_000

_Error = tuple[int, int, list[str], str]
"""A span of the clean tokens, what is written there, and the category."""


class NoiseSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    language: str = "en"
    kind: Literal["learner", "native", "random"] = "learner"
    rate: float = Field(0.1, gt=0, le=1)
    """Errors per token, in the sentences that get any."""
    clean: float = Field(0.2, ge=0, le=1)
    """The share of sentences left as they are."""
    seed: int = 0
    weights: dict[str, Annotated[float, Field(ge=0)]] = {}
    """Factors on how often each category is chosen. 0 turns one off."""
    confusions: dict[str, Path] = {}
    """Files of tokens that are mistaken for each other, by the category that their errors get."""
    words: Path | None = None
    """The words that random noise replaces with."""
    protect: frozenset[str] = frozenset()
    """Tokens that are never changed."""


def language_module(language: str) -> ModuleType:
    if language not in _MODULES:
        raise InputError(
            f"there are error rules only for {', '.join(_MODULES)}; for {language}, ask for random noise and "
            "give it a word list"
        )
    with naming_extras():
        return import_module(_MODULES[language])


def _rules(settings: NoiseSettings, unit: Unit) -> Rules:
    if settings.kind == "random":
        if settings.confusions:
            raise InputError("confusion sets are for learner noise; random noise takes a word list")
        if settings.words:
            return UniformRules(read_words(settings.words, unit))
        return UniformRules(language_module(settings.language).vocabulary())
    if settings.words:
        raise InputError("a word list is for random noise; learner noise takes confusion sets")
    sets = {category: read_confusions(path, unit) for category, path in settings.confusions.items()}
    module = language_module(settings.language)
    rules: Rules = (module.NativeRules if settings.kind == "native" else module.LearnerRules)(sets)
    return rules


def _type(wrong: Sequence[str], right: Sequence[str], category: str) -> str:
    """ERRANT's operations: a Missing, Unnecessary or to be Replaced token."""
    operation = "R" if len(wrong) == len(right) else "M" if len(wrong) < len(right) else "U"
    shorter, longer = sorted(([word.lower() for word in side] for side in (wrong, right)), key=len)
    if shorter != longer[len(longer) - len(shorter) :]:
        operation = "R"
    return f"{operation}:{category}"


class Noiser:
    """Adds errors to tokenised sentences: words, or characters in a language without spaces.

    Args:
        language: A language's code. Only `en`, `ja` and `zh` have rules; others take random noise.
        options: `kind`, `rate`, `clean`, `seed`, `weights`, `confusions`, `words` and `protect`, as in a
            recipe's `noise`.
    """

    def __init__(self, language: str = "en", **options: Any):
        self._writing = get_language(language)
        self.language, self.unit = self._writing.code, self._writing.unit
        self.settings = validated(NoiseSettings, {"language": self.language, **options}, "noise")
        self.rules = _rules(self.settings, self.unit)
        if unknown := sorted(set(self.settings.weights) - set(self.rules.categories)):
            known = ", ".join(self.rules.categories)
            raise InputError(f"unknown error category {unknown[0]!r}; choose from {known}")

    def corrupt(self, tokens: Sequence[str], key: object = 0) -> tuple[list[str], list[Edit]]:
        """The tokens with errors, and the typed edits that turn them back into `tokens`.

        The result depends on the settings, `key` and `tokens` alone, so any sentence of a stream can
        be made again without the ones before it.

        Args:
            tokens: One correct sentence.
            key: Anything that tells this draw from the others, such as the line's number.
        """
        noised: list[str] = []
        edits, position = [], 0
        for start, end, wrong, category in self._errors(tokens, key):
            noised += tokens[position:start]
            right = tokens[start:end]
            edits.append(
                Edit(len(noised), len(noised) + len(wrong), " ".join(right), _type(wrong, right, category))
            )
            noised += wrong
            position = end
        return [*noised, *tokens[position:]], edits

    def example(self, tokens: Sequence[str], key: object = 0) -> Example:
        """`corrupt` as a tokenised Example, whose one reference is the clean sentence.

        Args:
            tokens: One correct sentence.
            key: As for `corrupt`. It is also the Example's id.
        """
        noised, edits = self.corrupt(tokens, key)
        reference = Reference(" ".join(tokens), tuple(edits))
        category = "+".join(sorted({str(edit.type)[2:] for edit in edits}))
        return Example(
            str(key), " ".join(noised), (reference,), self.language, "word", {"category": category}
        )

    def examples(
        self, lines: Iterable[str], tokenized: bool = False, as_tokens: bool = False
    ) -> Iterator[Example]:
        """One Example for each line, as it arrives. Its id is the line's number.

        A language with spaces comes back tokenised. Chinese and Japanese keep their spacing, and their
        edits are in code points.

        Args:
            lines: Correct sentences.
            tokenized: The words are already separated by spaces.
            as_tokens: Give Chinese and Japanese as characters with spaces between.
        """
        for number, line in enumerate(lines, 1):
            if len(line) > MAX_LINE:
                raise LimitError(
                    f"longer than {MAX_LINE:,} characters; give one sentence a line", line=number
                )
            if self.unit == "char" and not as_tokens:
                yield self._as_written(line, number)
            elif self.unit == "word" and tokenized:
                yield self.example(line.split(), number)
            else:
                yield self.example(self._writing.split(line, self.unit), number)

    def _as_written(self, line: str, number: int) -> Example:
        tokens = self._writing.tokenize(line, "char")
        starts = [token.start for token in tokens] + [len(line.rstrip())]
        source, edits, position = "", [], 0
        for start, end, wrong, category in self._errors([token.text for token in tokens], number):
            first, last = starts[start], tokens[end - 1].end if end > start else starts[start]
            source += line[position:first]
            kind = _type(wrong, [token.text for token in tokens[start:end]], category)
            edits.append(Edit(len(source), len(source) + len("".join(wrong)), line[first:last], kind))
            source, position = source + "".join(wrong), last
        reference = Reference(line, tuple(edits))
        return Example(str(number), source + line[position:], (reference,), self.language, "char")

    def _errors(self, tokens: Sequence[str], key: object) -> list[_Error]:
        random = Random(f"{self.settings.seed}\n{key}\n{' '.join(tokens)}".encode(errors="replace"))
        if not tokens or random.random() < self.settings.clean:
            return []
        errors = sorted(self._choose(tokens, random))
        noised = apply_to_tokens(
            tokens, [Edit(start, end, " ".join(wrong)) for start, end, wrong, _ in errors]
        )
        return errors if noised and noised != list(tokens) else []

    def _count(self, length: int, random: Random) -> int:
        rate = self.settings.rate
        if self.settings.kind != "random":
            rate *= random.gammavariate(_SPREAD, 1 / _SPREAD)
        return max(1, sum(random.random() < rate for _ in range(length)))

    def _race(self, slips: Iterable[Slip], random: Random) -> Iterator[Slip]:
        """A weighted shuffle: each slip arrives after an exponential wait."""
        listed, factors = list(slips), self.settings.weights
        weights = [slip.weight * factors.get(slip.category, 1) if slip.choices else 0 for slip in listed]
        waits = np.random.default_rng(random.getrandbits(64)).exponential(size=len(listed))
        with np.errstate(divide="ignore"):
            order = np.argsort(waits / weights)
        return (listed[index] for index in order[: np.count_nonzero(weights)])

    def _choose(self, tokens: Sequence[str], random: Random) -> list[_Error]:
        wanted, chosen, protected = self._count(len(tokens), random), [], self.settings.protect
        taken: set[int] = set()
        for slip in self._race(self.rules.slips(tokens), random):
            # An insertion claims the token after it, so that two errors cannot cancel out.
            claimed = range(slip.start, max(slip.end, slip.start + 1))
            if not (taken.isdisjoint(claimed) and protected.isdisjoint(tokens[slip.start : slip.end])):
                continue
            wrong = slip.draw(random).split()
            if wrong != list(tokens[slip.start : slip.end]):
                taken.update(claimed)
                chosen.append((slip.start, slip.end, wrong, slip.category))
            if len(chosen) == wanted:
                break
        return chosen
