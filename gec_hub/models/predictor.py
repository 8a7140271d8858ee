"""A model as the Corrector or Detector that users run. Nothing here imports torch."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from gec_hub.core import Edit, InputError
from gec_hub.core.options import check_options
from gec_hub.models.network import Arrays, Network
from gec_hub.models.spec import ModelSpec
from gec_hub.models.splitter import Splitter

Sentences = Sequence[Sequence[str]]
Thresholds = Mapping[str, float]

_REMEMBERED = 8192


class Predictor(ABC):
    shard = False
    """Whether `run` shares its work over the processes of a launch, which all make the same calls."""

    def __init__(self, config: Any):
        """`config` is the family's `ModelSpec`, or the transformers configuration that extends it."""
        self.config = config
        self.language, self.unit = config.language, config.unit

    @abstractmethod
    def predict(self, sentences: Sentences, settings: Sequence[Thresholds]) -> list[list[list[Edit]]]:
        """For each full set of thresholds, each sentence's edits.

        Tuning passes a whole grid, so work that the settings share should be done once. Sentences may be
        empty, or of any length.
        """

    def run(self, sentences: Sentences, settings: Sequence[Thresholds] = ({},)) -> list[list[list[Edit]]]:
        """`predict`, with the model's own thresholds for those that a setting leaves out."""
        full = [{**self.config.thresholds, **each} for each in settings]
        if not self.shard:
            return self.predict(sentences, full)
        from gec_hub.models.sharding import sharded

        return sharded(lambda own: self.predict(own, full), sentences)


_Spec = TypeVar("_Spec", bound=ModelSpec)


class Parts(NamedTuple, Generic[_Spec]):
    """All that a saved model holds."""

    config: _Spec
    splitter: Splitter
    network: Network
    assets: Mapping[str, bytes]


class NetworkPredictor(Predictor):
    """A predictor that knows its model only as a `Network`, and so runs without torch.

    The arguments of `__init__` after `parts` are options that users may give to `gec_hub.load`.
    """

    spec_class: ClassVar[type[ModelSpec]]

    def __init__(self, parts: Parts[Any]):
        super().__init__(parts.config)
        self.network = parts.network
        self._memory: dict[tuple[str, ...], Any] = {}

    def memory(self) -> dict[tuple[str, ...], Any]:
        """Where one call keeps what it reads in each sentence. It may hold what recent calls read."""
        if not self.network.frozen or len(self._memory) > _REMEMBERED:
            self._memory = {}
        return self._memory

    @abstractmethod
    def inputs(self, sentences: Sentences) -> Arrays:
        """The network's arguments for these sentences as one batch, to export and calibrate it on."""


def settle(config: ModelSpec, kind: type, options: Mapping[str, Any]) -> dict[str, Any]:
    """Put the named `setting`, and then any thresholds, into `config`. Returns the options of `kind`."""
    rest = dict(options)
    if (name := rest.pop("setting", None)) is not None:
        if not isinstance(name, str) or name not in config.settings:
            known = f"choose from {', '.join(config.settings)}" if config.settings else "it has none"
            raise InputError(f"this model has no setting {name!r}; {known}")
        config.thresholds |= config.settings[name]
    for name in rest.keys() & config.thresholds.keys():
        value = rest.pop(name)
        if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
            raise InputError(f"{name} must be a number, not {value!r}")
        config.thresholds[name] = value
    check_options(kind, rest, "this model", [*config.thresholds, "setting", "device", "precision", "shard"])
    return rest
