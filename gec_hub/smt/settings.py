"""What can be chosen about a phrase-based system. The defaults are the paper's, unless they say not."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveInt

from gec_hub.core.validation import validated
from gec_hub.text import language_code

Method = Literal["forward", "backward", "supervised"]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    language: Annotated[str, AfterValidator(language_code)] = "en"
    method: Method = "forward"
    iterations: int = Field(3, ge=0)
    seed: int = Field(0, ge=0, lt=1 << 32)
    length: tuple[PositiveInt, Annotated[int, Field(gt=0, le=500)]] = (3, 80)
    """The fewest and most words in a training sentence."""
    merges: int | None = Field(None, ge=0)
    """Of BPE: 50,000, or 30,000 for a language written without spaces."""
    order: int = Field(5, ge=2, le=9)
    classes: int = Field(200, ge=2)
    class_order: int = Field(9, ge=2, le=16)
    dimensions: int = Field(300, ge=2, le=1000)
    vocabulary: tuple[PositiveInt, ...] = Field((200_000, 400_000, 400_000), min_length=1, max_length=5)
    """How many words, bigrams and trigrams get vectors."""
    min_count: PositiveInt = 5
    epochs: PositiveInt = 5
    mapping: Literal["identical", "unsupervised"] = "identical"
    """What self-learning starts from: words spelt alike, or the shapes of the two spaces alone."""
    neighbours: int = Field(100, ge=1, le=1000)
    relatives: int = Field(20, ge=0, le=1000)
    """A word also gets this many nearest single words, and its other forms. The paper has none: 0."""
    synthetic: PositiveInt | None = None
    """The most sentences that are decoded, or noised, to make parallel text."""
    noise: dict[str, Any] = {}
    """Options of `gec_hub.noise.Noiser`."""
    phrase_length: int = Field(5, ge=1, le=10)
    beam: int = Field(50, ge=1, le=10_000)
    options: int = Field(20, ge=2, le=1000)
    """For each source phrase."""
    nbest: int = Field(100, ge=2, le=1000)
    rounds: PositiveInt = 10
    """Of MERT."""
    licence: str = "other"

    @classmethod
    def parse(cls, fields: Mapping[str, Any]) -> "Settings":
        return validated(cls, fields)

    def only(self, *names: str) -> dict[str, Any]:
        return self.model_dump(mode="json", include=set(names))
