"""PT-M² and PT-ERRANT (Gong et al. 2022): sentence F, with each edit weighted by how it moves BERTScore."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from gec_hub.checkpoints.pinned import pin
from gec_hub.core import Edit, InputError, apply_to_tokens
from gec_hub.metrics.counts import Beta, f_score
from gec_hub.metrics.errant.metric import Annotator
from gec_hub.metrics.gold import Gold, digest
from gec_hub.metrics.green import literal_edits, published_references
from gec_hub.metrics.hypothesis import Checked
from gec_hub.metrics.m2.encoding import split
from gec_hub.metrics.m2.metric import M2
from gec_hub.neural_metrics.base import Dtype, Figures, SentenceMetric, mean
from gec_hub.neural_metrics.encoding import Encoder, bertscore

Model = Annotated[str, "the encoder of BERTScore"]
Layer = Annotated[int, "the layer that BERTScore compares"]
_BERT = "google-bert/bert-base-uncased"


class Match(NamedTuple):
    """A hypothesis against one annotator."""

    proposed: Sequence[Edit]
    gold: Sequence[Edit]
    correct: Sequence[Edit]
    """Those of `proposed` that the annotator made too."""

    def f(self, beta: float, weights: Mapping[Edit, float] | None = None) -> float:
        proposed, gold, correct = (sum(weights[e] if weights else 1 for e in edits) for edits in self)
        return f_score(correct, proposed - correct, gold - correct, beta)[2]


class _Weighted(SentenceMetric):
    batch = 128

    def __init__(self, gold: Gold, title: str, beta: float, model: str, layer: int, dtype: str):
        if beta <= 0 or layer < 1:
            raise InputError("beta and layer must be above 0")
        if len(gold.blocks) != len(gold.sources):
            raise InputError(
                f"{title} needs one `S` line in each block; `gec-hub check` lists the others", gold.name
            )
        super().__init__(gold, f"{title} F{beta:g}")
        self.beta, self.model, self.layer, self.dtype = beta, pin(model), layer, dtype
        self._matches: dict[tuple[int, str], list[Match]] = {}
        self.options |= {"beta": beta, "model": str(self.model), "layer": layer, "dtype": dtype}

    @abstractmethod
    def match(self, checked: Checked) -> Iterable[list[Match]]:
        """Each sentence against each of its annotators."""

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.model, "AutoModel", self.dtype, num_hidden_layers=self.layer)

    def prepare(self, systems: Sequence[Checked]) -> None:
        for checked in systems:
            pairs = list(enumerate(map(str.strip, checked.hypotheses)))
            if not all(pair in self._matches for pair in pairs):
                self._matches.update(zip(pairs, self.match(checked), strict=True))
        super().prepare(systems)

    def _texts(self, number: int, match: Match) -> tuple[str, str, dict[Edit, str]]:
        """The source, the reference, and the source with each edit alone."""
        tokens = self.gold.tokenized[number].split()

        def made(*edits: Edit) -> str:
            return (" " if self.gold.spaced else "").join(apply_to_tokens(tokens, edits, lenient=True))

        return made(), made(*match.gold), {edit: made(edit) for edit in (*match.proposed, *match.gold)}

    def judge(self, pairs: Sequence[tuple[int, str]]) -> list[Figures]:
        plain = [max(match.f(self.beta) for match in self._matches[pair]) for pair in pairs]
        # No weights can change a score of 0 or 1.
        open_cases = [
            (index, match, self._texts(pair[0], match))
            for index, pair in enumerate(pairs)
            for match in self._matches[pair]
            if plain[index] < 1 and match.correct
        ]
        texts = list({text for *_, (*ends, alone) in open_cases for text in (*ends, *alone.values())})
        states = dict(zip(texts, self._encoder.states(texts), strict=True)) if texts else {}
        values = [float(score == 1) for score in plain]
        for index, match, (source, reference, alone) in open_cases:
            before = bertscore(states[source], states[reference])
            weights = {
                edit: abs(bertscore(states[text], states[reference]) - before) for edit, text in alone.items()
            }
            values[index] = max(values[index], match.f(self.beta, weights if any(weights.values()) else None))
        return [{"value": value, "unweighted": score} for value, score in zip(values, plain, strict=True)]

    def details(self, statistics: list[Figures]) -> dict[str, float]:
        return {"unweighted": mean(statistics, "unweighted")}


class PtM2(_Weighted):
    name = "pt_m2"

    def __init__(
        self,
        gold: Gold,
        *,
        beta: Beta = 0.5,
        model: Model = _BERT,
        layer: Layer = 9,
        dtype: Dtype = "float32",
        total_budget: int | None = None,
    ):
        super().__init__(gold, "PT-M²", beta, model, layer, dtype)
        self._m2 = M2(gold, total_budget=total_budget)
        self.options |= gold.describe_edits()

    def match(self, checked: Checked) -> Iterable[list[Match]]:
        counts = self._m2.statistics(checked)
        proposed: dict[int, list[tuple[Edit, bool]]] = defaultdict(list)
        for sentence, candidate, start, _, i, i_end, j, j_end, credited in counts.extra.proposed.tolist():
            text = " ".join(split(counts.extra.lines[sentence])[j:j_end])
            # An insertion stands where the official scorer says, which before the first token is misplaced.
            proposed[candidate].append(
                (Edit(i, i_end, text) if i < i_end else Edit(start, start, text), credited)
            )
        for block, first, end in zip(
            self.gold.blocks, counts.first_candidate, counts.first_candidate[1:], strict=False
        ):
            lines, size = block.by_annotator(), len(split(block.sources[0]))
            yield [
                Match(
                    [edit for edit, _ in proposed[candidate]],
                    [
                        e
                        for e in literal_edits(lines.get(counts.annotators[candidate], ()))
                        if 0 <= e.start <= size and e.end <= size
                    ],
                    [edit for edit, credited in proposed[candidate] if credited],
                )
                for candidate in range(first, end)
            ]


class PtErrant(_Weighted):
    """As published, the gold's edits are extracted from reference text even where they are given."""

    name = "pt_errant"

    def __init__(
        self,
        gold: Gold,
        *,
        beta: Beta = 0.5,
        model: Model = _BERT,
        layer: Layer = 9,
        dtype: Dtype = "float32",
        total_budget: int | None = None,
    ):
        super().__init__(gold, "PT-ERRANT", beta, model, layer, dtype)
        self._annotator = Annotator(gold.language, total_budget=total_budget)
        self._references = [gold.single_spaced(texts) for texts in published_references(gold)]
        self.options |= {"types": "errant" if gold.language == "en" else "neutral"}
        self.options |= {
            "gold": digest((gold.tokenized, self._references)),
            "refs": max(map(len, self._references)),
        }

    def provenance(self, checked: Checked) -> dict[str, Any]:
        return self._annotator.versions()

    def match(self, checked: Checked) -> Iterable[list[Match]]:
        hypotheses = self.gold.single_spaced(checked.hypotheses)
        rows = [[line, *texts] for line, texts in zip(hypotheses, self._references, strict=True)]
        for block in self._annotator.blocks(self.gold.tokenized, rows):
            proposed, *references = map(literal_edits, block.by_annotator().values())
            yield [Match(proposed, gold, [edit for edit in proposed if edit in gold]) for gold in references]
