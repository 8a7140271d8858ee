"""Telling the kinds of other people's correctors apart. Nothing here imports torch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gec_hub.formats.lines import StrPath

LOADERS = {
    "encoder-decoder": "gec_hub.models.seq2seq.stock:load",
    "decoder-only": "gec_hub.models.decoder_only.stock:load",
    "endpoint": "gec_hub.models.endpoint:load",
    "GECToR": "gec_hub.models.gector:load",
}


def kind_by_name(name: StrPath) -> str | None:
    """For those that have no config.json."""
    if str(name).lower().startswith(("http://", "https://")):
        return "endpoint"
    return "GECToR" if Path(name).suffix == ".th" and not Path(name).is_dir() else None


def kind_by_config(config: Mapping[str, Any]) -> str | None:
    architectures = [str(name) for name in config.get("architectures") or ()]
    if "GECToR" in architectures:
        return "GECToR"
    if config.get("is_encoder_decoder"):
        return "encoder-decoder"
    return (
        "decoder-only"
        if any(name.endswith(("ForCausalLM", "LMHeadModel")) for name in architectures)
        else None
    )
