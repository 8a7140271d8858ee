"""Devices and number formats, chosen for the hardware."""

from typing import Any

import torch

from gec_hub.core import InputError
from gec_hub.models.family import Family
from gec_hub.models.int8 import is_x86, quantise
from gec_hub.models.packed import pack
from gec_hub.models.sharding import best_device

PRECISIONS = ("auto", "fp32", "bf16", "int8")


def has_bf16(device: torch.device) -> bool:
    """Whether bf16 runs in hardware. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def place(family: Family, device: Any, precision: str) -> None:
    """Move a model to `device` at `precision`, for prediction only.

    `auto` is bf16 where the hardware has it, and else fp32. `int8` is for x86 CPUs without bf16, and means
    `auto` elsewhere.
    """
    if precision not in PRECISIONS:
        raise InputError(f"unknown precision {precision!r}; choose from {', '.join(PRECISIONS)}")
    model = family.model
    try:
        target = best_device() if device is None else torch.device(device)
        model.to(target)
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"the device {device!r} cannot be used here; try cpu ({error})") from error
    if precision == "bf16" or (precision != "fp32" and has_bf16(target)):
        model.to(torch.bfloat16)
    elif precision == "int8" and is_x86(target):
        quantise(family, model.modules())
    elif family.decodes and is_x86(target):
        pack(model)
    model.eval()
