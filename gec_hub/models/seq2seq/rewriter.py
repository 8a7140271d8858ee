"""Correction by rewriting: what every family that writes text does at prediction."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from gec_hub.core import Edit, InputError
from gec_hub.models.batching import by_length
from gec_hub.models.decoding import Output, Request, beam_search, greedy_search
from gec_hub.models.family import CorrectorFamily
from gec_hub.models.predictor import Sentences, Thresholds
from gec_hub.models.seq2seq.changes import changes, fold, went_astray
from gec_hub.models.seq2seq.conditions import READING
from gec_hub.models.seq2seq.sentences import SENTENCE_ENDS, pieces, write
from gec_hub.models.seq2seq.subwords import Subwords
from gec_hub.text import get_language

MAX_BEAMS = 64
_FULL_WIDTH = {"ja": "！？（）", "zh": "，！？：；（）"}


def _size(text: str) -> int:
    return len("".join(text.split()))


class Rewriter(CorrectorFamily):
    """An edit's confidence is the lowest probability among the subwords that make it."""

    decodes = True

    def __init__(self, model: Any, tokenizer: Any, beams: int = 1):
        super().__init__(model, tokenizer)
        if not isinstance(beams, int) or not 1 <= beams <= MAX_BEAMS:
            raise InputError(f"beams must be a whole number from 1 to {MAX_BEAMS}, not {beams!r}")
        self.beams, self.subwords, self.condition = beams, Subwords(tokenizer), model.condition
        self.astray = 0
        """How many outputs of the last `rewrite` were unusable, which leaves their text as it is."""

    def text(self, tokens: Sequence[str]) -> str:
        return write(tokens, self.language)

    def fits(self, tokens: Sequence[str]) -> bool:
        text, room = self.text(tokens), self.model.config.max_length
        return len(text.encode()) + 3 <= room or len(self.subwords.encode([text])[0]) <= room

    def requests(self, sources: Sequence[str], drafts: Sequence[str]) -> list[Request]:
        most = getattr(self.model.config.network, "max_position_embeddings", None)
        both = zip(self.subwords.encode(sources), self.subwords.encode(drafts, target=True), strict=True)
        limited = ((ids, draft, len(draft) * 3 // 2 + 12) for ids, draft in both)
        return [Request(ids, draft, min(limit, most or limit)) for ids, draft, limit in limited]

    def search(self, network: Any, requests: Sequence[Request]) -> list[Output]:
        found: dict[int, Output] = {}
        for batch in by_length([len(request.draft) * self.beams for request in requests], network.device):
            own = [requests[index] for index in batch]
            outputs = beam_search(network, own, self.beams) if self.beams > 1 else greedy_search(network, own)
            found.update(zip(batch, outputs, strict=True))
        return [found[index] for index in range(len(requests))]

    def rewrite(self, sentences: Sentences) -> list[list[Edit]]:
        """All of each sentence's edits, whatever their confidence."""
        self.astray = 0
        cuts = [(number, cut) for number, tokens in enumerate(sentences) for cut in pieces(tokens, self.fits)]
        texts = [self.text(sentences[number][cut]) for number, cut in cuts]
        requests = self.requests(
            list(map(self.condition.source, texts)), list(map(self.condition.target, texts))
        )
        found: list[list[Edit]] = [[] for _ in sentences]
        for (number, cut), request, output in zip(
            cuts, requests, self.search(self.model.network, requests), strict=True
        ):
            tokens = sentences[number]
            # Where a sentence was cut, the model would only be making a sentence of the piece.
            rough = [
                at
                for at in (cut.start, cut.stop)
                if 0 < at < len(tokens) and tokens[at - 1] not in SENTENCE_ENDS
            ]
            for edit in self._edits(tokens[cut], request.draft, output):
                start, end = edit.start + cut.start, edit.end + cut.start
                if start not in rough and end not in rough:
                    found[number].append(edit._replace(start=start, end=end))
        return found

    def predict(self, sentences: Sentences, settings: Sequence[Thresholds]) -> list[list[list[Edit]]]:
        found = self.rewrite(sentences)
        return [[sure(edits, setting["threshold"]) for edits in found] for setting in settings]

    def _as_seen(self, text: str) -> str:
        return self.subwords.decode(self.subwords.encode([text], target=True)[0]).strip()

    @cached_property
    def _markers(self) -> tuple[str, str]:
        """What comes before the correction, and before a reading that follows it."""
        return self._as_seen(self.condition.target_prefix), self._as_seen(READING)

    @cached_property
    def _restored(self) -> dict[str, str]:
        """The full-width marks that this tokenizer cannot write, by what it writes for them."""
        return {
            fold(mark): mark
            for mark in _FULL_WIDTH.get(self.language, "")
            if self._as_seen(mark) == fold(mark)
        }

    def _correction(self, ids: Sequence[int], finished: bool) -> list[str]:
        """The tokens of the corrected sentence, or none if the output does not hold all of it."""
        (prefix, marker), text = self._markers, self.subwords.decode(ids).strip()
        if self.condition.writes == "joined" and marker in text:
            text, finished = text.rpartition(marker)[0], True
        if not finished or not text.startswith(prefix):
            return []
        return get_language(self.language).split(text.removeprefix(prefix), self.unit)

    def unwrapped(self, source: Sequence[str], output: Output) -> Output:
        """The output without whatever the model wrote around its correction."""
        return output

    def _edits(self, source: Sequence[str], draft: Sequence[int], output: Output) -> Iterator[Edit]:
        if output.ids == draft:
            return
        output = self.unwrapped(source, output)
        seen, written = self._correction(draft, True), self._correction(output.ids, output.finished)
        if went_astray(seen, written, self.unit):
            self.astray += 1
            return
        for edit, span in changes(source, seen, written, self.unit, self._restored):
            first, last = (self._subword_at(output, written, index) for index in (span.start, span.stop))
            # Only the token after an insertion or a deletion shows that it is one.
            shifts = edit.start == edit.end or span.start == span.stop
            own = output.probabilities[first : max(last + shifts, first + 1)]
            yield edit._replace(confidence=min(own))

    def _subword_at(self, output: Output, written: Sequence[str], index: int) -> int:
        """The subword in which a token of the correction begins, found by counting characters."""
        offset = _size(self._markers[0]) + sum(map(len, written[:index]))
        ends = range(1, len(output.ids))
        return bisect_right(ends, offset, key=lambda end: _size(self.subwords.decode(output.ids[:end])))


def sure(edits: Sequence[Edit], threshold: float) -> list[Edit]:
    return [edit for edit in edits if edit.confidence is None or edit.confidence > threshold]
