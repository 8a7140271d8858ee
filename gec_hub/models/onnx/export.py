"""Tracing a saved model's torch network into a graph that holds none of its weights."""

import json
import logging
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import torch

from gec_hub.checkpoints.hub import commit_of
from gec_hub.core import GecError, InputError
from gec_hub.formats.atomic import write_atomic
from gec_hub.formats.folders import read_json
from gec_hub.formats.lines import StrPath
from gec_hub.models import PREDICTORS, get_family, saving
from gec_hub.models.network import Arrays
from gec_hub.models.onnx.prepare import prepare
from gec_hub.models.onnx.probes import probes
from gec_hub.models.onnx.session import Session
from gec_hub.models.onnx.weights import (
    ADAPTER_FILE,
    IN_ADAPTER,
    SOURCES_KEY,
    Source,
    keys_in,
    read_tensor,
    reader,
    weight_files,
)
from gec_hub.models.spec import ADAPTER_FOLDER, GRAPH_FILE
from gec_hub.models.torch_network import tensors

_OPSET = 23
_TOLERANCE = 1e-3, 1e-2


class ExportError(GecError):
    """This network cannot run without torch."""


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter warns of its own insides, and of libraries that it does not need."""
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            yield
    finally:
        logger.setLevel(level)


def _trace(model: Any, inputs: Arrays, outputs: list[str]) -> onnx.ModelProto:
    """Every size of every input may vary, unless the network fixes it. The saved weights become inputs."""
    import onnx_ir

    shapes = {name: [torch.export.Dim.AUTO] * array.ndim for name, array in inputs.items()}
    with _quiet():
        traced = torch.export.export(model, (), tensors(inputs), dynamic_shapes=shapes)
        program = torch.onnx.export(
            traced, output_names=outputs, opset_version=_OPSET, optimize=False, verbose=False
        )
    assert program
    graph = program.model.graph
    for name in sorted(graph.initializers.keys() & model.state_dict().keys()):
        weight = graph.initializers.pop(name)
        weight.const_value = None
        if weight.uses():
            graph.inputs.append(weight)
    onnx_ir.passes.common.InlinePass()(program.model)
    onnx_ir.passes.common.RemoveUnusedNodesPass()(program.model)
    proto: onnx.ModelProto = program.model_proto
    # These hold the paths of this machine's source files.
    for part in (
        proto.graph,
        *proto.graph.node,
        *proto.graph.input,
        *proto.graph.output,
        *proto.graph.initializer,
    ):
        part.ClearField("metadata_props")
    proto.graph.ClearField("value_info")
    return proto


def _sources(
    weights: Mapping[str, np.ndarray], name: str, revision: str | None, in_base: bool
) -> dict[str, Source]:
    """Find each weight in a checkpoint by its values, since transformers renames what it loads."""
    by_start = defaultdict(list)
    for own, weight in weights.items():
        by_start[weight.size, weight.ravel()[:8].tobytes()].append(own)
    found: dict[str, Source] = {}
    for file, path in weight_files(name, {"revision": revision}):
        for key in keys_in(path):
            tensor = read_tensor(path, key).ravel()
            for own in by_start[tensor.size, tensor[:8].tobytes()]:
                # Equal tensors stay equal only in this checkpoint, so one of the same name is safer.
                if (own not in found or key == own) and np.array_equal(tensor, weights[own].ravel()):
                    found[own] = Source(in_base, file, key, list(weights[own].shape))
    return found


def _arrays(model: Any, names: list[str]) -> dict[str, np.ndarray]:
    state = model.state_dict()
    return {name: state[name].numpy() for name in names}


def _adapter_sources(folder: Path, model: Any, names: list[str]) -> dict[str, Source]:
    config, keys = model.config, set(keys_in(folder / ADAPTER_FILE))
    lora = read_json(folder / ADAPTER_FOLDER / "adapter_config.json")
    weights = _arrays(model.from_base(config, revision=config.base_revision), names)
    found = _sources(weights, config.base_model, config.base_revision, in_base=True)
    for name, weight in weights.items():
        key = IN_ADAPTER + name
        if key in keys:
            found[name] = Source(False, ADAPTER_FILE, key, list(weight.shape))
        elif name in found and f"{(layer := key.removesuffix('.weight'))}.lora_A.weight" in keys:
            found[name] = found[name]._replace(lora=layer, scaling=lora["lora_alpha"] / lora["r"])
    return found


def _check(graph: onnx.ModelProto, folder: Path, predictor: Any, sentences: list[list[str]]) -> None:
    """Tracing can silently fix a size or a branch, so try batches of other shapes than the traced one."""
    config = predictor.config
    with TemporaryDirectory() as whole:
        prepare(graph, reader(folder, config.base_model, {"revision": config.base_revision}), Path(whole))
        session = Session(Path(whole), brief=True)
        for inputs in map(predictor.inputs, ([sentences[0][:1]], sentences[-2:])):
            found = session(inputs)
            for name, right in predictor.network(inputs).items():
                if found[name].shape != right.shape or not np.allclose(found[name], right, *_TOLERANCE):
                    raise ExportError(f"its graph does not give torch's {name}")


def _graph(folder: Path, family: Any) -> bytes:
    predictor, model = family.system, family.model
    if not hasattr(family.tokenizer, "backend_tokenizer"):
        raise ExportError("its tokenizer needs transformers")
    sentences = probes(predictor.language, predictor.unit)
    inputs = predictor.inputs(sentences)
    graph = _trace(model, inputs, list(predictor.network(inputs)))
    names = [one.name for one in graph.graph.input if one.name not in inputs]
    if read_json(folder / "config.json").get("adapter"):
        sources = _adapter_sources(folder, model, names)
    else:
        sources = _sources(_arrays(model, names), str(folder), None, in_base=False)
    if missing := [name for name in names if name not in sources]:
        raise ExportError(f"no safetensors file holds {missing[0]} as it is used")
    listed = {name: sources[name]._asdict() for name in names}
    onnx.helper.set_model_props(graph, {SOURCES_KEY: json.dumps(listed)})
    content: bytes = graph.SerializeToString()
    _check(graph, folder, predictor, sentences)
    return content


def export(name: StrPath) -> Path:
    """Add the graph to a saved tagger or encoder detector, and pin its base if that is not done."""
    folder = Path(name)
    record = read_json(folder / "config.json")
    if (kind := str(record.get("model_type")).removeprefix("gec-")) not in PREDICTORS:
        raise InputError(f"only these families run without torch: {', '.join(PREDICTORS)}", folder)
    if (
        record.get("adapter")
        and not record.get("base_revision")
        and (commit := commit_of(record["base_model"]))
    ):
        text = json.dumps(record | {"base_revision": commit}, ensure_ascii=False, indent=2)
        write_atomic(folder / "config.json", text + "\n")
    family = saving.load(get_family(kind), folder, device="cpu", precision="fp32")
    family.model.float()
    try:
        content = _graph(folder, family)
    except Exception as error:  # The tracer and ONNX Runtime have no common class of errors.
        reason = str(error).strip().partition("\n")[0]
        raise ExportError(f"{folder} cannot run without torch: {reason}") from error
    write_atomic(folder / GRAPH_FILE, content)
    return folder / GRAPH_FILE
