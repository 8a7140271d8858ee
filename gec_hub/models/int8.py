"""Linear layers in 8 bits, on an x86 CPU: for prediction, and for the frozen layers of a model in training.

PyTorch's dynamic quantisation gives a whole batch one scale. A sentence's result then depends on its
neighbours, and an encoder's few huge features leave almost no levels for the others. Here each token has
its own scale, and half of each huge feature's size moves into the weights (Xiao et al. 2023, SmoothQuant).
Gradients go back through a frozen layer in the same way (Wortsman et al. 2023, SwitchBack).
"""

import warnings
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import torch
from torch import nn

from gec_hub.models.family import Family
from gec_hub.text import tokenize

# Without VNNI, two products are summed in 16 bits, so one of the two sides can have only 7.
_WEIGHT_LEVELS, _INPUT_LEVELS = 63, 127
_WIDEST = 8
"""An output this many times wider than its input is a vocabulary."""
# The huge features are the same in any text, so one sentence finds them.
_PROBES = {
    "en": "Yesterday, my brother and I have went to the 2 new shops in London, but it were close.",
    "ja": "昨日、兄と私は東京の新しい店を二つ行きましたが、もう閉まってでした。",
    "zh": "昨天我和哥哥去了两个新开商店，可是它们都已经关门着。",
}


def is_x86(device: torch.device) -> bool:
    return device.type == "cpu" and torch.backends.quantized.engine == "x86"


class _Product:
    """`inputs @ weight.T + bias`. Each input feature is first multiplied by its `shrink`."""

    def __init__(self, weight: torch.Tensor, shrink: torch.Tensor, bias: torch.Tensor | None = None):
        self.shrink, self.bias = shrink, bias
        weight = (weight / shrink).contiguous()
        scales = weight.abs().amax(1).clamp(min=1e-12).double() / _WEIGHT_LEVELS
        with warnings.catch_warnings(action="ignore"):
            rounded = torch.quantize_per_channel(
                weight, scales, torch.zeros_like(scales).long(), 0, torch.qint8
            )
        self.packed = torch.ops.quantized.linear_prepack(rounded, None)

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        inputs = inputs * self.shrink
        scales = torch.maximum(inputs.amax(-1, keepdim=True), -inputs.amin(-1, keepdim=True)).clamp_(
            min=1e-20
        )
        outputs: torch.Tensor = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            inputs.div_(scales), 1 / _INPUT_LEVELS, _INPUT_LEVELS + 1, self.packed
        )
        if self.bias is None:
            return outputs.mul_(scales)
        return torch.addcmul(self.bias, outputs, scales, out=outputs)


class _Through(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: torch.Tensor, layer: "Int8Linear") -> torch.Tensor:
        ctx.layer = layer
        return layer.product(inputs)

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return ctx.layer.transposed(gradient), None


class Int8Linear(nn.Module):
    """It keeps the original parameters, so the model saves as before. `sizes` are those of its inputs."""

    def __init__(self, linear: nn.Linear, sizes: torch.Tensor):
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        # After a ReLU most features are silent on the probe, which says nothing of their size.
        usual = sizes[sizes > 0].median().nan_to_num(1.0)
        shrink = (sizes / usual.clamp(min=1e-6)).clamp(min=1).rsqrt()
        self.product = _Product(
            self.weight.detach(), shrink, None if self.bias is None else self.bias.detach()
        )

    @cached_property
    def transposed(self) -> Callable[[torch.Tensor], torch.Tensor]:
        """A vocabulary's gradient is one large value and thousands of tiny ones, which would round to 0."""
        weight = self.weight.detach()
        if len(weight) > _WIDEST * weight.shape[1]:
            return lambda gradient: gradient @ weight
        return _Product(weight.T, weight.abs().amax(1).clamp(min=1e-12).sqrt())

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs: torch.Tensor = _Through.apply(inputs, self) if inputs.requires_grad else self.product(inputs)
        return outputs


def quantise(family: Family, chosen: Iterable[nn.Module]) -> None:
    """Replace the linear layers among `chosen` that are outside the head."""
    model, wanted = family.model, set(chosen)
    sizes: dict[nn.Linear, torch.Tensor] = {}
    layers = {
        layer: name
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear)
        and layer in wanted
        and name.partition(".")[0] not in model.head_modules
    }

    def measure(layer: nn.Linear, inputs: tuple[torch.Tensor, ...]) -> None:
        sizes.setdefault(layer, inputs[0].flatten(0, -2).square().mean(0).sqrt())

    hooks = [layer.register_forward_pre_hook(measure) for layer in layers]
    family.run([[token.text for token in tokenize(_PROBES[family.language], family.language, family.unit)]])
    for hook in hooks:
        hook.remove()
    for layer, size in sizes.items():
        model.set_submodule(layers[layer], Int8Linear(layer, size))
