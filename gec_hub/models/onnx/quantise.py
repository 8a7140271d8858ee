"""A graph's linear layers in 8 bits, such that no token's result depends on the rest of its batch.

Plain dynamic quantisation gives a whole batch one scale, and an encoder's few huge features then leave almost
no levels for the others. Here each token has its own scale. Each feature's mean moves into the bias, and
half of a huge feature's size into the weights (Xiao et al. 2023, SmoothQuant). What still stands out is
spread over its neighbours by a rotation, which the weights undo (Ashkboos et al. 2024, QuaRot).
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnx.helper import make_node
from tqdm import tqdm

from gec_hub.models.network import Arrays
from gec_hub.models.onnx.prepare import Draft, prepare
from gec_hub.models.onnx.session import TRIAL_FILE, Session
from gec_hub.models.onnx.weights import Source

_LEVELS = 127
_BLOCK = 32
"""How many features are rotated together."""
_CONSTANTS = {
    "int8/last_axis": np.array([-1]),
    "int8/step": np.array(1 / _LEVELS, np.float32),
    "int8/zero": np.array(_LEVELS + 1, np.uint8),
    "int8/tiny": np.array(1e-12, np.float32),
}
_EXTENSIONS = "com.microsoft"


def _linear_layers(draft: Draft) -> dict[str, list[onnx.NodeProto]]:
    """By their input, which several may share."""
    layers = defaultdict(list)
    for node in draft.nodes:
        if node.op_type == "MatMul" and node.input[1] in draft.transposed:
            layers[node.input[0]].append(node)
    return layers


def _measure(
    traced: onnx.ModelProto, read: Callable[[Source], np.ndarray], batches: Sequence[Arrays], scratch: Path
) -> dict[str, np.ndarray]:
    """What each linear layer reads in 32 bits: [tokens, features]."""
    names: list[str] = []

    def expose(draft: Draft) -> None:
        names.extend(_linear_layers(draft))
        draft.expose(names)

    with TemporaryDirectory(dir=scratch) as whole:
        prepare(traced, read, Path(whole), [expose])
        outputs = list(map(Session(Path(whole), brief=True), batches))
    return {
        name: np.concatenate([one[name].reshape(-1, one[name].shape[-1]) for one in outputs])
        for name in names
    }


def _smoothing(centred: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """What to divide each feature by. That one was quiet on a few sentences says nothing of its size."""
    sizes, pulls = np.abs(centred).max(0), np.sqrt(np.square(weights).mean(1))
    sizes = np.maximum(sizes, max(np.median(sizes[sizes > 0]) if sizes.any() else 1, 1e-6))
    pulls = np.maximum(pulls, max(1e-3 * np.median(pulls), 1e-12))
    smoothing: np.ndarray = np.sqrt(sizes / pulls).astype(np.float32)
    return smoothing


def _rotation(features: int) -> np.ndarray:
    """A Hadamard matrix whose size divides `features`. It is its own inverse."""
    matrix = np.ones((1, 1))
    while len(matrix) < math.gcd(features, _BLOCK):
        matrix = np.block([[matrix, matrix], [matrix, -matrix]]) / math.sqrt(2)
    return matrix.astype(np.float32)


def _rotated(weight: np.ndarray) -> np.ndarray:
    rotation = _rotation(len(weight))
    return (rotation @ weight.reshape(-1, len(rotation), weight.shape[1])).reshape(weight.shape)


def _rounding(draft: Draft, x: str, mean: np.ndarray, smoothing: np.ndarray) -> Iterator[onnx.NodeProto]:
    """From `x`, each token's `x/size` and its `x/rounded` features."""
    yield make_node("Sub", [x, draft.constant(f"{x}/mean", mean)], [f"{x}/centred"])
    yield make_node("Mul", [f"{x}/centred", draft.constant(f"{x}/shrink", 1 / smoothing)], [f"{x}/smooth"])
    rotation = _rotation(len(mean))
    blocks = draft.constant(f"{x}/block_shape", np.array([-1, len(rotation)]))
    yield make_node("Shape", [x], [f"{x}/shape"])
    yield make_node("Reshape", [f"{x}/smooth", blocks], [f"{x}/blocks"])
    yield make_node("MatMul", [f"{x}/blocks", draft.constant(f"{x}/rotation", rotation)], [f"{x}/mixed"])
    yield make_node("Reshape", [f"{x}/mixed", f"{x}/shape"], [f"{x}/even"])
    yield make_node("Abs", [f"{x}/even"], [f"{x}/sizes"])
    yield make_node("ReduceMax", [f"{x}/sizes", "int8/last_axis"], [f"{x}/largest"])
    yield make_node("Add", [f"{x}/largest", "int8/tiny"], [f"{x}/size"])
    yield make_node("Reciprocal", [f"{x}/size"], [f"{x}/scale"])
    yield make_node("Mul", [f"{x}/even", f"{x}/scale"], [f"{x}/scaled"])
    yield make_node("QuantizeLinear", [f"{x}/scaled", "int8/step", "int8/zero"], [f"{x}/rounded"])


def _product(draft: Draft, x: str, y: str, weight: np.ndarray, bias: np.ndarray) -> Iterator[onnx.NodeProto]:
    """`y` from what `_rounding` made of `x`."""
    steps = np.maximum(np.abs(weight).max(0), 1e-12) / _LEVELS
    rounded = draft.constant(f"{y}/weight", np.rint(weight / steps).astype(np.int8))
    inputs = [f"{x}/rounded", rounded, "int8/step", draft.constant(f"{y}/steps", steps), "int8/zero"]
    yield make_node("MatMulIntegerToFloat", inputs, [f"{y}/scaled"], domain=_EXTENSIONS)
    yield make_node("Mul", [f"{y}/scaled", f"{x}/size"], [f"{y}/centred"])
    yield make_node("Add", [f"{y}/centred", draft.constant(f"{y}/bias", bias)], [y])


def _bias_nodes(draft: Draft) -> dict[str, onnx.NodeProto]:
    """The values whose one use is to have a weight added, with the node that does it."""
    uses = defaultdict(list)
    for node in draft.nodes:
        for name in node.input:
            uses[name].append(node)
    return {
        name: node
        for name, (node, *others) in uses.items()
        if not others and node.op_type == "Add" and draft.is_weight(node.input[1])
    }


def _rewrite(seen: Mapping[str, np.ndarray], draft: Draft) -> None:
    for name, array in _CONSTANTS.items():
        draft.constant(name, array)
    draft.model.opset_import.add(domain=_EXTENSIONS, version=1)
    adds, replaced = _bias_nodes(draft), dict[str, list[onnx.NodeProto]]()
    for x, layers in tqdm(_linear_layers(draft).items(), unit=" layers", disable=None, leave=False, delay=1):
        weights, mean = [draft.weight(layer.input[1]) for layer in layers], seen[x].mean(0)
        smoothing = _smoothing(seen[x] - mean, np.concatenate(weights, axis=1))
        nodes = list(_rounding(draft, x, mean, smoothing))
        for layer, weight in zip(layers, weights, strict=True):
            y, bias = layer.output[0], mean @ weight
            replaced[y] = []
            if add := adds.get(y):
                y, bias = add.output[0], bias + draft.weight(add.input[1])
                replaced[y] = []
            nodes += _product(draft, x, y, _rotated(weight * smoothing[:, None]), bias)
        replaced[layers[0].output[0]] = nodes
    draft.nodes = [new for node in draft.nodes for new in replaced.get(node.output[0], [node])]


def _trial(like: onnx.ModelProto) -> bytes:
    kinds = {"x": onnx.TensorProto.UINT8, "w": onnx.TensorProto.INT8, "y": onnx.TensorProto.INT32}
    x, w, y = (onnx.helper.make_tensor_value_info(name, kind, None) for name, kind in kinds.items())
    graph = onnx.helper.make_graph([make_node("MatMulInteger", ["x", "w"], ["y"])], "trial", [x, w], [y])
    model = onnx.helper.make_model(graph, ir_version=like.ir_version, opset_imports=like.opset_import)
    content: bytes = model.SerializeToString()
    return content


def prepare_in_int8(
    traced: onnx.ModelProto, read: Callable[[Source], np.ndarray], folder: Path, batches: Sequence[Arrays]
) -> None:
    """As `prepare`. The features' means and sizes are measured on `batches`."""
    prepare(traced, read, folder, [partial(_rewrite, _measure(traced, read, batches, folder))])
    (folder / TRIAL_FILE).write_bytes(_trial(traced))
