"""The recipe: everything that decides a training run, validated before any work starts."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from gec_hub.core import Unit
from gec_hub.text import language_code

RECIPE_FORMAT = 1
_COUNTS = ("tp", "fp", "fn", "tn")

Values = Annotated[list[float], Field(min_length=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class FileOptions(Section):
    """How to read a file, where `gec_hub.corpora.read` cannot tell."""

    references: list[str] = []
    tokenized: bool = False
    source_column: str | int | None = None
    target_columns: list[str | int] = []


class Filter(Section):
    """The arguments of `gec_hub.corpora.prepare`."""

    max_length: PositiveInt | None = None
    max_distance: NonNegativeInt | None = None
    drop_unchanged: bool = False
    deduplicate: bool = False


class Source(Section):
    """Sentences from a corpus, or from clean text. A path may be relative to the data folder."""

    corpus: str | None = None
    """A task, `CORPUS[:CONFIG][:SPLIT]`, or the path of an M2, label, table or JSON Lines file."""
    config: str | None = None
    split: str | None = None
    file_options: FileOptions = FileOptions()
    filter: Filter | None = None
    text: str | None = None
    """The path of clean text, raw or tokenised."""
    wrong: bool = Field(default=False, exclude_if=lambda wrong: not wrong)
    """The text is not clean, but nobody has marked its errors. Each sentence is flagged whole."""
    markdown: bool | None = None
    """The model is shown the sentences as `gec-hub correct` shows Markdown. A named corpus has a default."""
    min_tokens: PositiveInt = 1
    max_tokens: PositiveInt = 1_000_000
    """Sentences outside these lengths are left out."""
    part: tuple[float, float] = (0.0, 1.0)
    """A share of the documents, by hash: [0, 0.05] and [0.05, 1] have no document in common.

    In clean text, and in a corpus that names no documents, each line is one.
    """
    limit: PositiveInt | None = None
    """At most this many sentences, sampled evenly."""
    keep: Literal["all", "wrong", "correct"] = "all"
    corrected: bool = False
    """Add the correction of each wrong sentence as a correct sentence."""
    noise: dict[str, Any] | None = None
    """Settings of `gec_hub.noise.Noiser`. Errors are put into the correct side, afresh on each pass."""
    name: str | None = None
    licence: str | None = None
    """`name` and `licence` describe a file on the card. Named corpora bring their own."""

    def _kinds(self) -> dict[str, str | None]:
        return {"corpus": self.corpus, "text": self.text}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(value is not None for value in self._kinds().values()) != 1:
            raise ValueError(f"give exactly one of {', '.join(self._kinds())}")
        if self.wrong and (self.text is None or self.noise is not None):
            raise ValueError("wrong describes a text as it is; leave out corpus and noise")
        if not 0 <= self.part[0] < self.part[1] <= 1:
            raise ValueError("part is [from, to], with 0 <= from < to <= 1")
        return self


class TrainingSource(Source):
    overlap: Literal["drop", "keep"] = "drop"
    """What becomes of sentences that a validation or test set has too. Either way, the card counts them."""
    weight: PositiveFloat | None = None
    """Its share of the stage's sentences. Without weights, sources mix in proportion to their size."""


class Evaluation(Source):
    """A source with the metrics to score on it, or a named task, which brings its own."""

    task: str | None = None
    metrics: dict[str, dict[str, Any]] = {}
    """Options by metric name. The first metric is the one that selects."""
    figure: str = "value"
    """The first metric's figure that selects: `value`, or a detail such as `accuracy`."""
    weight: float | None = None
    """Selection maximises the weighted sum over the sets. A negative weight is a penalty."""
    at_most: float | None = None
    at_least: float | None = None
    """Limits on the figure, which selection keeps before it looks at the sum."""
    raw: bool | None = None
    """Give the model untokenised text, through all that `gec-hub correct` does. By default, as `markdown`."""
    setting: str | None = None
    """For a test set: the named setting to score, in place of the default one."""

    @property
    def importance(self) -> float:
        """The weight. By default it is 1, or 0 for a set that is there for its limit."""
        if self.weight is not None:
            return self.weight
        return float(self.at_most is None and self.at_least is None)

    def _kinds(self) -> dict[str, str | None]:
        return {**super()._kinds(), "task": self.task}

    @model_validator(mode="after")
    def _check_metrics(self) -> Self:
        if self.task is None and not self.metrics:
            raise ValueError("give metrics, such as {detection: {}}")
        if self.task and self.model_fields_set & (Source.model_fields.keys() - {"name"}):
            raise ValueError("a task is scored whole; name its corpus to use a part of it")
        if any(abs(limit or 0) > 1 for limit in (self.at_most, self.at_least)) and self.figure not in _COUNTS:
            raise ValueError("a limit is a fraction, as the figures are: 3% is 0.03")
        return self


class Schedule(Section):
    """How a stage trains. It ends at the first of `epochs`, `steps` and `minutes`: one epoch by default."""

    epochs: PositiveFloat | None = None
    steps: PositiveInt | None = None
    minutes: PositiveFloat | None = None
    batch_size: PositiveInt = 32
    """Rows in one optimiser step, over all processes."""
    batch_tokens: PositiveInt | None = None
    """If given, a step holds this many positions, whatever the number of rows."""
    accumulation: PositiveInt = 1
    """Each process runs its share of a step in this many pieces. The step's result is the same."""
    optimizer: Literal["adamw", "adadelta"] = "adamw"
    learning_rate: PositiveFloat = 5e-5
    head_learning_rate: PositiveFloat | None = None
    betas: tuple[float, float] = (0.9, 0.999)
    weight_decay: NonNegativeFloat = 0.0
    loss: Literal["mean", "sum"] = "mean"
    clip: PositiveFloat | None = 1.0
    warmup: float = Field(default=0.05, ge=0, le=1)
    decay: float = Field(default=0.95, ge=0, le=1)
    """The rate rises from zero over the first `warmup` of the stage, and falls over the last `decay`."""
    validations: NonNegativeInt = 4
    """How often to validate, evenly spaced. The stage ends on its best weights; with 0, on its last."""


class Stage(Schedule):
    name: str = "train"
    data: list[TrainingSource] = Field(min_length=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({source.weight is None for source in self.data}) > 1:
            raise ValueError("give a weight to every source of the stage, or to none")
        return self


class Lora(Section):
    """Train low-rank adapters and the head, and save only those."""

    rank: PositiveInt = 16
    alpha: PositiveInt = 32
    dropout: float = Field(default=0.0, ge=0, lt=1)
    modules: list[str] = ["*"]
    """Glob patterns of the linear layers to adapt. The head and frozen layers are never adapted."""
    save_dtype: Literal["float32", "float16"] = "float32"


class Ngrams(Section):
    """Clean text to count, for a family that weighs its edits against n-grams."""

    data: list[Source] = Field(min_length=1)
    most: PositiveInt = 3_000_000
    """Each takes four bytes."""
    fit: list[Source] = Field(default=[], exclude_if=lambda sources: not sources)
    """Development pairs on which the finished model weighs its edits against the counts."""


class Setting(Section):
    """Thresholds for one kind of text, which users choose by name."""

    sets: list[Evaluation] = Field(min_length=1)
    thresholds: dict[str, Values] = {}
    """By default, the values that the default setting tries."""


class Validation(Section):
    sets: list[Evaluation] = []
    thresholds: dict[str, Values] = {}
    """Values to try for each of the model's thresholds. The best combination is saved with the model."""
    tune: Literal["always", "end"] = "always"
    """Whether to try them at every validation, or only on the finished model."""
    settings: dict[str, Setting] = {}
    """Further settings by name, each tuned on the finished model."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.thresholds and not self.sets:
            raise ValueError("tuning needs validation sets")
        if not all(setting.thresholds or self.thresholds for setting in self.settings.values()):
            raise ValueError("a named setting needs thresholds to try")
        if {"", "default"} & self.settings.keys():
            raise ValueError("the default setting is `sets` and `thresholds`; give the others another name")
        named = [spec for setting in self.settings.values() for spec in setting.sets]
        if any(spec.setting for spec in (*self.sets, *named)):
            raise ValueError("only a test set names a setting; list a setting's own sets under `settings`")
        return self


class Card(Section):
    summary: str = ""
    licence: str = "other"
    """The Hub's identifier for the weights' licence."""
    limits: list[str] = []


class Recipe(Section):
    format: int = RECIPE_FORMAT
    name: str
    family: str
    language: str
    unit: Unit = "word"
    model: dict[str, Any] = {}
    """The family's own options."""
    start_from: str | None = None
    """An earlier model or adapter, by name, folder or Hub id, to continue. `model` is then not used."""
    lora: Lora | None = None
    ngrams: Ngrams | None = None
    freeze: list[str] = []
    """Glob patterns of parameters that do not train."""
    seed: int = 0
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    inference_precision: Literal["auto", "fp32", "bf16", "int8"] = "auto"
    """The saved model's default precision, at which it is tuned and tested."""
    train: Schedule = Schedule()
    """Settings for every stage. A stage's own come first."""
    stages: list[Stage] = Field(min_length=1)
    validation: Validation = Validation()
    test: list[Evaluation] = []
    """Scored after everything has been chosen."""
    card: Card = Card()

    @field_validator("language")
    @classmethod
    def _known_language(cls, code: str) -> str:
        return language_code(code)

    @field_validator("precision", mode="before")
    @classmethod
    def _stored_precision(cls, precision: object) -> object:
        """The recipes in models that 0.2.0 saved may ask for 8-bit training."""
        return "auto" if precision == "int8" else precision

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({stage.name for stage in self.stages}) < len(self.stages):
            raise ValueError("give each stage its own name")
        if self.ngrams and self.start_from:
            raise ValueError("a continued model keeps the n-grams that it has; leave out ngrams")
        for spec in self.test:
            if spec.setting not in (None, *self.validation.settings):
                raise ValueError(
                    f"a test set names the setting {spec.setting!r}, which validation.settings lacks"
                )
        return self

    def schedules(self) -> list[Stage]:
        """The stages, completed from `train`."""
        shared = self.train.model_dump(exclude_unset=True)
        return [Stage(**shared | stage.model_dump(exclude_unset=True)) for stage in self.stages]
