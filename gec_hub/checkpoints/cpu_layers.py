"""Faster layers that compute the same, for a float32 model that only predicts on a CPU."""

import platform

import torch
from torch import nn
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D


class _OneDnnLinear(nn.Linear):
    """torch's default, MKL, leaves half of an AMD processor's vector units idle. oneDNN uses them."""

    def __init__(self, weight: torch.Tensor, bias: nn.Parameter | None):
        super().__init__(weight.shape[1], weight.shape[0], device="meta")
        self.weight = nn.Parameter(weight.contiguous(), requires_grad=False)
        self.register_parameter("bias", bias)

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        if not input.numel():
            return super().forward(input)
        return super().forward(input.contiguous().to_mkldnn()).to_dense()


def _faster(layer: nn.Module) -> nn.Module:
    if type(layer) is nn.Linear:
        return _OneDnnLinear(layer.weight, layer.bias)
    if type(layer) is Conv1D:
        return _OneDnnLinear(layer.get_parameter("weight").T, layer.get_parameter("bias"))
    return nn.GELU("tanh") if type(layer) is NewGELUActivation else layer


def use_cpu_layers(model: nn.Module) -> None:
    parameter, is_x86 = next(model.parameters()), platform.machine().lower() in ("x86_64", "amd64")
    if (
        is_x86
        and torch.backends.mkldnn.is_available()
        and parameter.is_cpu
        and parameter.dtype == torch.float32
    ):
        for parent in list(model.requires_grad_(False).modules()):
            for name, layer in list(parent.named_children()):
                setattr(parent, name, _faster(layer))
