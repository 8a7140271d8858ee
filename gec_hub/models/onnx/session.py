"""ONNX Runtime, set up for one prepared model on a CPU."""

from pathlib import Path

import numpy as np
import onnxruntime

from gec_hub.models.network import Arrays

MODEL_FILE = "model.onnx"
TRIAL_FILE = "trial.onnx"
"""Beside a model in 8 bits: the integer product `y` of `x` and `w`."""
_ERRORS_ONLY = 3
_CPU = ["CPUExecutionProvider"]


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, _ERRORS_ONLY
    # It would plan anew for each shape, and few batches share one.
    options.enable_mem_pattern = False
    return options


def _overflows(trial: Path) -> bool:
    """An x86 CPU without VNNI sums pairs of signed products in 16 bits."""
    x, w = np.full((16, 64), 255, np.uint8), np.full((64, 64), 127, np.int8)
    (y,) = onnxruntime.InferenceSession(trial, _options(), _CPU).run(None, {"x": x, "w": w})
    return bool((y != 64 * 255 * 127).any())


class Session:
    """A call uses one thread, and several threads may call at once.

    A `brief` one is for a few calls, so it spends neither time nor memory on getting ready.
    """

    def __init__(self, folder: Path, brief: bool = False):
        options = _options()
        if (folder / TRIAL_FILE).exists() and _overflows(folder / TRIAL_FILE):
            # The weights become unsigned, which is exact anywhere, but takes nearly twice as long.
            options.add_session_config_entry("session.x64quantprecision", "1")
        if brief:
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
            options.add_session_config_entry("session.disable_prepacking", "1")
        self._session = onnxruntime.InferenceSession(folder / MODEL_FILE, options, _CPU)
        self._inputs = [one.name for one in self._session.get_inputs()]
        self._outputs = [one.name for one in self._session.get_outputs()]

    def __call__(self, inputs: Arrays) -> Arrays:
        outputs = self._session.run(self._outputs, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))
