"""Devices and number formats, chosen for the hardware."""

from typing import Any

import torch

from gec_hub.core import InputError
from gec_hub.models.sharding import best_device
from gec_hub.models.spec import Precision


def has_bf16(device: torch.device) -> bool:
    """Whether bf16 runs in hardware. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def place(model: Any, device: Any, precision: Precision) -> None:
    """Move a torch model to `device` at `precision`, for prediction only.

    `auto` is bf16 where the hardware has it, and else fp32. So is `int8`, which only ONNX Runtime has.
    """
    try:
        target = best_device() if device is None else torch.device(device)
        model.to(target)
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"the device {device!r} cannot be used here; try cpu ({error})") from error
    if precision == "bf16" or (precision != "fp32" and has_bf16(target)):
        model.to(torch.bfloat16)
    model.eval()
