"""Joining a graph and its weights into a whole ONNX model, with few of them in memory at a time."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
import onnx

from gec_hub.models.onnx.session import MODEL_FILE
from gec_hub.models.onnx.weights import Source, parse_sources

_DATA_FILE = "weights.bin"
_PAGE = 4096


class Draft:
    """A copy of an exported model, whose nodes may be changed before it is written with its weights."""

    def __init__(self, traced: onnx.ModelProto, read: Callable[[Source], np.ndarray], data: BinaryIO):
        self.model, self._read, self._data = onnx.ModelProto(), read, data
        self.model.CopyFrom(traced)
        self.graph = self.model.graph
        self._sources = parse_sources({one.key: one.value for one in traced.metadata_props})
        self.model.ClearField("metadata_props")
        self.graph.ClearField("input")
        self.graph.input.extend(one for one in traced.graph.input if one.name not in self._sources)
        # A linear layer multiplies by its weight's transpose, which can be stored ready.
        self.transposed = {
            node.output[0]: node.input[0]
            for node in traced.graph.node
            if node.op_type == "Transpose"
            and self.is_weight(node.input[0])
            and [list(one.ints) for one in node.attribute] == [[1, 0]]
        }
        self.nodes = [node for node in traced.graph.node if node.output[0] not in self.transposed]

    def is_weight(self, name: str) -> bool:
        return name in self._sources

    def weight(self, name: str) -> np.ndarray:
        if name in self.transposed:
            return self.weight(self.transposed[name]).T
        return self._read(self._sources[name])

    def constant(self, name: str, array: np.ndarray) -> str:
        """A large one goes to a file, which ONNX Runtime maps into memory and reads only where it must."""
        if array.nbytes < 4 * _PAGE:
            self.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
            return name
        self._data.write(bytes(-self._data.tell() % _PAGE))
        kind = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = self.graph.initializer.add(name=name, data_type=kind, dims=array.shape)
        tensor.data_location = onnx.TensorProto.EXTERNAL
        place = {"location": _DATA_FILE, "offset": self._data.tell(), "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._data.write(np.ascontiguousarray(array).data)
        return name

    def expose(self, names: Iterable[str]) -> None:
        """Make these values outputs too."""
        self.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)

    def finish(self) -> bytes:
        self.graph.ClearField("node")
        self.graph.node.extend(self.nodes)
        used = {name for node in self.nodes for name in node.input}
        for name in sorted(used & {*self._sources, *self.transposed}):
            self.constant(name, self.weight(name))
        content: bytes = self.model.SerializeToString()
        return content


def prepare(
    traced: onnx.ModelProto,
    read: Callable[[Source], np.ndarray],
    folder: Path,
    changes: Sequence[Callable[[Draft], None]] = (),
) -> None:
    """Write the whole model into `folder`."""
    with (folder / _DATA_FILE).open("wb") as data:
        draft = Draft(traced, read, data)
        for change in changes:
            change(draft)
        (folder / MODEL_FILE).write_bytes(draft.finish())
