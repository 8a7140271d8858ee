"""Training through frozen layers in 8 bits."""

import json

import pytest
import torch

import gec_hub
from gec_hub.models.int8 import Int8Linear, is_x86
from gec_hub.models.precision import has_bf16
from gec_hub.training.run import train

CPU = torch.device("cpu")
pytestmark = pytest.mark.skipif(not is_x86(CPU), reason="needs an x86 CPU")


def test_outputs_and_gradients_are_close_for_large_and_tiny_tokens():
    torch.manual_seed(0)
    exact, sizes = torch.nn.Linear(64, 96), torch.tensor([[1e-9], [1.0], [1e4]])
    inputs, upstream = torch.randn(3, 64, requires_grad=True), torch.randn(3, 96) * sizes
    outputs = [layer(inputs) for layer in (exact, Int8Linear(exact, torch.ones(64)))]
    gradients = [torch.autograd.grad(output, inputs, upstream)[0] for output in outputs]
    for right, rounded in (outputs, gradients):
        assert ((right - rounded).norm(dim=1) / right.norm(dim=1)).max() < 0.03


@pytest.mark.skipif(has_bf16(CPU) or torch.accelerator.is_available(), reason="int8 means auto here")
def test_a_run_learns_as_in_fp32_and_saves_an_ordinary_adapter(make_recipe, tmp_path):
    records = {}
    for precision in ("fp32", "int8"):
        train(make_recipe({"steps": 20}, lora={}, precision=precision, test=[]), tmp_path / precision)
        records[precision] = json.loads((tmp_path / precision / "training.json").read_text())
    exact, rounded = ([entry["loss"] for entry in record["history"]] for record in records.values())
    assert rounded != exact and rounded == pytest.approx(exact, rel=0.05)
    assert records["int8"]["hardware"].endswith("frozen layers in int8")
    first, second = (
        gec_hub.load(tmp_path / name).system.probabilities([["he", "go"]])[0] for name in records
    )
    assert second == pytest.approx(first, abs=0.03)


def test_the_gradient_of_an_unsure_softmax_keeps_its_small_parts():
    torch.manual_seed(0)
    exact, inputs = torch.nn.Linear(16, 4000), torch.randn(3, 16, requires_grad=True)
    exact.weight.data += 1
    right, rounded = (
        torch.autograd.grad(torch.nn.functional.cross_entropy(layer(inputs), torch.arange(3)), inputs)[0]
        for layer in (exact, Int8Linear(exact, torch.ones(16)))
    )
    assert (right - rounded).norm() < 0.05 * right.norm()


def test_features_that_were_silent_on_the_probe_keep_their_weights():
    torch.manual_seed(0)
    exact, inputs = torch.nn.Linear(64, 8), torch.randn(5, 64).relu()
    with torch.no_grad():
        error = Int8Linear(exact, (torch.arange(64) < 8).float())(inputs) - exact(inputs)
        assert error.norm() < 0.03 * exact(inputs).norm()
