"""A saved model as a `Network` on ONNX Runtime, and as the predictor around it."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gec_hub.checkpoints.hub import HubOptions, explained, fetch, hub_options
from gec_hub.core import batched
from gec_hub.core.version import __version__
from gec_hub.models.network import Arrays
from gec_hub.models.onnx.cache import cached_session, fingerprint
from gec_hub.models.onnx.probes import probes
from gec_hub.models.onnx.session import Session
from gec_hub.models.onnx.weights import ADAPTER_FILE, own_tensor, reader
from gec_hub.models.predictor import NetworkPredictor, Parts, settle
from gec_hub.models.spec import ASSETS_FOLDER, GRAPH_FILE
from gec_hub.models.splitter import TOKENIZER_FILE, Splitter

# A batch is fastest while its activations stay in one core's cache.
_TOKENS = 256
# More would only wait for the interpreter, which makes the inputs and reads the outputs.
_MOST_WORKERS = 16
_PREPARATION = 2
"""Raise it when preparing gives other files than it did."""


def _workers() -> int:
    """One for each core that this process may use, unless OMP_NUM_THREADS says otherwise."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


class OnnxNetwork:
    frozen = True
    session: Session
    """Set once the predictor exists, since preparing the model needs inputs that only it can make."""

    def __init__(self, folder: Path):
        self.folder, self.workers = folder, _workers()

    def batches(self, lengths: Sequence[int]) -> Iterator[list[int]]:
        """Only rows of one length share a batch. With no padding, a row's result is what it is alone."""
        rows = defaultdict(list)
        for index, length in enumerate(lengths):
            rows[length].append(index)
        for length in sorted(rows, reverse=True):
            yield from batched(rows[length], max(_TOKENS // length, 1))

    def __call__(self, inputs: Arrays) -> Arrays:
        return self.session(inputs)

    def buffer(self, name: str) -> np.ndarray:
        return own_tensor(self.folder, name)


def _prepare(predictor: NetworkPredictor, folder: Path, precision: str, base: HubOptions, out: Path) -> None:
    import onnx
    from google.protobuf.message import DecodeError

    from gec_hub.models.onnx.prepare import prepare
    from gec_hub.models.onnx.quantise import prepare_in_int8

    with explained(folder / GRAPH_FILE, DecodeError, KeyError):
        traced = onnx.load_model_from_string((folder / GRAPH_FILE).read_bytes())
    read = reader(folder, predictor.config.base_model, base)
    if precision == "fp32":
        return prepare(traced, read, out)
    sentences = probes(predictor.language, predictor.unit)
    prepare_in_int8(traced, read, out, [predictor.inputs([sentence]) for sentence in sentences])


def load(
    kind: type[NetworkPredictor],
    folder: Path,
    record: Mapping[str, Any],
    precision: str,
    options: Mapping[str, Any],
) -> NetworkPredictor:
    """`record` is the folder's config.json, and `precision` is fp32 or int8."""
    config, hub = kind.spec_class.from_record(record), hub_options(options)
    own = settle(config, kind, {key: value for key, value in options.items() if key not in hub})
    base = config.base_options(folder, hub)
    in_base = config.adapter and not (folder / "tokenizer_config.json").exists()
    tokenizer = fetch(str(config.base_model) if in_base else folder, TOKENIZER_FILE, **base)
    assets = {name: fetch(folder, f"{ASSETS_FOLDER}/{name}").read_bytes() for name in config.assets}
    network = OnnxNetwork(folder)
    predictor = kind(Parts(config, Splitter.from_file(tokenizer), network, assets), **own)

    files = [folder / GRAPH_FILE, *folder.glob("*.safetensors")]
    if config.adapter:
        files += [fetch(folder, ADAPTER_FILE), *Path(str(config.base_model)).glob("*.safetensors")]
    made_from = [__version__, _PREPARATION, config.base_model, base["revision"], *fingerprint(files)]
    make = partial(_prepare, predictor, folder, precision, base)
    network.session = cached_session(folder, precision, made_from, make, hub.get("cache_dir"))
    return predictor
