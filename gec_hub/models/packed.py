"""fp32 linear layers for a decoder on a CPU, whose passes have only a few tokens each.

A matrix product first rearranges its weights, which for so few tokens takes a third of its time. Here
oneDNN does that once.
"""

import torch
from torch import nn

_FEW = 100


class PackedLinear(nn.Linear):
    """It shares the original's parameters, and is the original again whenever they may have changed."""

    def __init__(self, linear: nn.Linear):
        super().__init__(linear.in_features, linear.out_features, device="meta")
        self.weight, self.bias = linear.weight, linear.bias
        self.packed = torch.ops.mkldnn._reorder_linear_weight(self.weight.detach(), _FEW)
        self.packed_from = self.weight.data_ptr(), self.weight._version

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        stale = self.packed_from != (self.weight.data_ptr(), self.weight._version)
        many = input.numel() > _FEW * self.in_features
        if stale or many or torch.is_grad_enabled() or torch.is_autocast_enabled("cpu"):
            return super().forward(input)
        output: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            input, self.packed, self.bias, "none", [], ""
        )
        return output


def pack(model: nn.Module) -> None:
    for name, layer in list(model.named_modules()):
        if type(layer) is nn.Linear and not layer.weight.is_inference():
            model.set_submodule(name, PackedLinear(layer))
