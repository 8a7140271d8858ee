"""The `model` section of a UNMT recipe."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, model_validator

from gec_hub.models.seq2seq.building import NetworkOptions


class UnmtOptions(NetworkOptions):
    objective: Literal["masked_lm", "denoise"] = "denoise"
    start: str | None = None
    """An earlier UNMT model, whose weights, tokenizer and truecaser go on under these settings."""
    drop: float = Field(default=0.3, ge=0, lt=1)
    mask: float = Field(default=0.3, ge=0, lt=1)
    shuffle: NonNegativeInt = 5
    back_translation: NonNegativeFloat = 0.0
    """Its loss's weight beside denoising."""
    truecase: bool = False
    spelling: bool = False
    """Run the English spell checker before the model."""

    @model_validator(mode="after")
    def _check_start(self) -> Self:
        if self.start and (given := self.model_fields_set & {"checkpoint", "merges", "truecase"}):
            raise ValueError(f"start brings its own weights, tokenizer and truecaser; leave out {min(given)}")
        if self.objective == "masked_lm" and (self.checkpoint or self.start or self.back_translation):
            raise ValueError(
                "masked_lm trains from scratch; leave out checkpoint, start and back_translation"
            )
        return self
