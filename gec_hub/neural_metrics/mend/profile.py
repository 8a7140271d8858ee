"""Which models MEND runs for a language, and the weights that were fitted to them."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, NonNegativeFloat

from gec_hub.core import InputError
from gec_hub.core.validation import validated
from gec_hub.formats.folders import read_json
from gec_hub.neural_metrics.mend.facts import LANGUAGES


class Weights(BaseModel):
    """Quality is sigmoid(bias - errors × √(expected errors) - disfluency × disfluency)."""

    bias: float = 0.0
    errors: NonNegativeFloat = 0.0
    disfluency: NonNegativeFloat = 0.0


class Profile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    language: str
    tagger: str | None
    language_model: str
    masked: bool
    """Whether `language_model` is a masked model and not a causal one."""
    encoder: str
    weights: Weights = Weights()
    fitted_on: str = ""


def shipped_path(language: str) -> Path:
    return Path(__file__).with_name(f"{language}.json")


def read_profile(language: str, path: str | None = None) -> Profile:
    if language not in LANGUAGES:
        raise InputError(
            f"mend judges {', '.join(LANGUAGES)}, and the language of these sources is {language}"
        )
    file = path or shipped_path(language)
    profile = validated(Profile, read_json(file), file)
    if profile.language != language:
        raise InputError(f"this profile is for {profile.language}, and the sources are in {language}", file)
    return profile
