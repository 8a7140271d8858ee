"""`task.yaml`: the tracks, test sets, metrics, deadline, quota and limits of a shared task."""

from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, field_validator, model_validator

from gec_hub.core import InputError
from gec_hub.formats.yaml_files import read_yaml
from gec_hub.leaderboard import times
from gec_hub.leaderboard.names import Name
from gec_hub.leaderboard.records import FORMAT, Key, Record
from gec_hub.leaderboard.times import Moment
from gec_hub.text import language_code

CONFIG_FILE = "task.yaml"
Percentage = Annotated[float, Field(ge=0, le=100)]


class Limits(Record):
    """What one submission may cost."""

    file_mb: PositiveFloat = 20
    unpacked_mb: PositiveFloat = 20
    line_characters: PositiveInt = 4000
    """How much longer than twice its source a line may be."""
    work: PositiveFloat = 5
    """Alignment work, as a multiple of that for the unchanged sources."""
    m2_lattice: PositiveInt = 250_000_000
    """M² lattice entries in a whole file."""
    errant_steps: PositiveInt = 100_000_000
    """English ERRANT's estimated alignment steps in a whole file."""


class Quota(Record):
    """Accepted submissions per team and track. Days are UTC days."""

    total: PositiveInt | None = None
    per_day: PositiveInt | None = None


class TestSet(Record):
    """A named task, or the organiser's own files. Paths start at the task folder."""

    task: str | None = None
    data_dir: str | None = None
    gold: str | None = None
    source: str | None = None
    refs: tuple[str, ...] = ()
    metrics: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """Each metric's options. The first metric ranks."""
    language: Annotated[str, AfterValidator(language_code)] | None = None
    data: str | None = None
    """How participants get the data, in Markdown."""
    public_sources: bool = False
    """Whether the site offers the kit. Public references make the sources public too."""
    public_breakdown: bool = False
    """Whether counts by error type are shown before the deadline, although the references are hidden."""
    public_references: bool = False

    @field_validator("metrics", mode="before")
    @classmethod
    def _names_alone(cls, metrics: object) -> object:
        if isinstance(metrics, dict):
            return {name: options or {} for name, options in metrics.items()}
        names = [metrics] if isinstance(metrics, str) else metrics
        return {str(name): {} for name in names} if isinstance(names, list | tuple) else metrics

    @model_validator(mode="after")
    def _one_kind_of_gold(self) -> Self:
        if bool(self.task) == bool(self.gold or self.source or self.refs):
            raise ValueError("give either a named task, or your own gold (or source and refs)")
        if not self.task and not self.metrics:
            raise ValueError("your own gold needs at least one metric, such as m2")
        return self

    @property
    def secret_paths(self) -> list[str]:
        return [path for path in (self.gold, *self.refs, self.data_dir) if path]


class Quoted(Record):
    """Figures copied from a paper, as percentages. They are shown apart and never ranked."""

    system: Name
    value: Percentage
    precision: Percentage | None = None
    recall: Percentage | None = None
    source: str
    url: Annotated[str, Field(pattern=r"^https?://\S+$")] | None = None


class Ranking(Record):
    title: str | None = None
    description: str | None = None
    quoted: tuple[Quoted, ...] = ()


class Track(Ranking):
    test_set: Key
    training_data: tuple[Name, ...] | None = None
    """The only corpora that systems may declare. Without it, any data is allowed."""


class Overall(Ranking):
    """A ranking by the mean of several tracks' scores, for the systems that are in all of them."""

    tracks: Annotated[tuple[Key, ...], Field(min_length=2)]


class Config(Record):
    """Descriptions, `submit_to` and `rules` are Markdown."""

    format: int = FORMAT
    title: str
    description: str | None = None
    submit_to: str | None = None
    rules: str | None = None
    dates: dict[str, Moment] = Field(default_factory=dict)
    """Dates to announce beside the deadline, by what happens on them."""
    deadline: Moment | None = None
    quota: Quota = Quota()
    limits: Limits = Limits()
    test_sets: Annotated[dict[Key, TestSet], Field(min_length=1)]
    tracks: Annotated[dict[Key, Track], Field(min_length=1)]
    overall: dict[Key, Overall] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _tracks_name_test_sets(self) -> Self:
        for name, track in self.tracks.items():
            if track.test_set not in self.test_sets:
                raise ValueError(f"track {name} names the test set {track.test_set}, which is not defined")
        return self

    @model_validator(mode="after")
    def _overall_rankings_name_tracks(self) -> Self:
        for name, overall in self.overall.items():
            if name in self.tracks:
                raise ValueError(f"{name} is both a track and an overall ranking; rename one")
            if len(set(overall.tracks) & set(self.tracks)) < len(overall.tracks):
                raise ValueError(
                    f"overall ranking {name} must name different tracks of {', '.join(self.tracks)}"
                )
        return self

    def choose_track(self, name: str | None) -> str:
        """`name`, or the only track."""
        if name is None and len(self.tracks) == 1:
            return next(iter(self.tracks))
        if name is None or name not in self.tracks:
            problem = "this task has several tracks" if name is None else f"there is no track {name!r}"
            raise InputError(f"{problem}; choose one of {', '.join(self.tracks)} with --track")
        return name

    def test_set_of(self, track: str) -> TestSet:
        return self.test_sets[self.tracks[track].test_set]

    @property
    def is_closed(self) -> bool:
        return bool(self.deadline and times.to_second(times.now()) > self.deadline)

    def shows_breakdown(self, track: str) -> bool:
        """A rare error type is in few sentences, so its counts would let a team probe hidden references."""
        test_set = self.test_set_of(track)
        return test_set.public_references or test_set.public_breakdown or self.is_closed


def read_config(folder: Path) -> Config:
    path = folder / CONFIG_FILE
    if not path.is_file():
        raise InputError(f"no {CONFIG_FILE} here; start a task with `gec-hub leaderboard init`", folder)
    return Config.parse(read_yaml(path), path)


def format_config(config: Config) -> str:
    """The YAML. Settings that an organiser may want to change are written even at their defaults."""
    data = config.model_dump(mode="json")
    parts = {"test_sets", "tracks", "overall"}
    data.update(config.model_dump(mode="json", include=parts, exclude_defaults=True))
    for name, test_set in config.test_sets.items():
        data["test_sets"][name] |= test_set.model_dump(include={"public_sources", "public_references"})
    heading = "# A gec_hub shared task. Edit it freely: the next build rescores what a change affects.\n"
    return heading + yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=110)
