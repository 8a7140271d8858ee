"""The encoder detector's predictions."""

from dataclasses import dataclass
from typing import ClassVar

from gec_hub.models.network import Arrays, in_batches, softmax
from gec_hub.models.predictor import NetworkPredictor, Parts, Sentences
from gec_hub.models.spec import EncoderSpec
from gec_hub.models.windows import Window, WordWindows
from gec_hub.models.word_detector import DEFAULT_THRESHOLDS, WordDetector


@dataclass(kw_only=True, repr=False)
class EncoderDetectorSpec(EncoderSpec):
    default_thresholds: ClassVar[dict[str, float]] = DEFAULT_THRESHOLDS


class EncoderDetector(NetworkPredictor, WordDetector):
    spec_class = EncoderDetectorSpec

    def __init__(self, parts: Parts[EncoderDetectorSpec]):
        super().__init__(parts)
        self.windows = WordWindows(parts.splitter, parts.config.max_length, self.language)

    def inputs(self, sentences: Sentences) -> Arrays:
        return self.windows.collate(self.windows(sentences))

    def _wrong(self, windows: list[Window]) -> list[list[float]]:
        rows = softmax(self.network(self.windows.collate(windows))["logits"])[..., 1]
        return [row[: window.end - window.start].tolist() for window, row in zip(windows, rows, strict=True)]

    def probabilities(self, sentences: Sentences) -> list[list[float]]:
        known = self.memory()
        found: dict[tuple[str, ...], list[float]] = {
            key: [] for key in map(tuple, sentences) if key not in known
        }
        unread = list(found)
        windows = self.windows(unread)
        rows = in_batches(self.network, windows, [len(window.input_ids) for window in windows], self._wrong)
        for window, row in zip(windows, rows, strict=True):
            found[unread[window.sentence]] += row
        known.update(found)
        return [list(known[tuple(tokens)]) for tokens in sentences]


PREDICTOR = EncoderDetector
