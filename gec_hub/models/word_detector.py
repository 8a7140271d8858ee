"""From each token's probability of being wrong to flagged spans."""

from abc import abstractmethod
from collections.abc import Sequence

from gec_hub.core import Edit
from gec_hub.models.predictor import Predictor, Sentences, Thresholds

DEFAULT_THRESHOLDS = {"threshold": 0.5}


def flagged_spans(probabilities: Sequence[float], threshold: float) -> list[Edit]:
    """Each run of tokens above the threshold, with the highest probability in it."""
    spans: list[Edit] = []
    for index, probability in enumerate(probabilities):
        if probability > threshold:
            start = index
            if spans and spans[-1].end == index:
                previous = spans.pop()
                start, probability = previous.start, max(probability, previous.confidence or 0.0)
            spans.append(Edit(start, index + 1, None, confidence=probability))
    return spans


class WordDetector(Predictor):
    @abstractmethod
    def probabilities(self, sentences: Sentences) -> list[list[float]]:
        """For each token, the probability that it is wrong."""

    def weigh(self, sentences: Sentences) -> tuple[list[list[Edit]], list[list[float]]]:
        """What `detect` and `probabilities` give, from one pass."""
        rows = self.probabilities(sentences)
        return [flagged_spans(row, self.config.thresholds["threshold"]) for row in rows], rows

    def predict(self, sentences: Sentences, settings: Sequence[Thresholds]) -> list[list[list[Edit]]]:
        rows = self.probabilities(sentences)
        return [[flagged_spans(row, setting["threshold"]) for row in rows] for setting in settings]

    def detect(self, sentences: Sentences) -> list[list[Edit]]:
        return self.run(sentences)[0]
