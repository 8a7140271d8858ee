"""Opening a saved model of any family, in ONNX Runtime if it can run there and else in torch."""

import logging
import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from gec_hub.models import PREDICTORS, get_family
from gec_hub.models.locate import read_config
from gec_hub.models.predictor import Predictor
from gec_hub.models.spec import GRAPH_FILE, Precision

logger = logging.getLogger(__name__)


def _on_cpu(device: object) -> bool:
    """torch takes seconds to import, so it is asked for a device only on a machine with a GPU's driver."""
    if device is not None:
        return str(device).partition(":")[0] == "cpu"
    if not (any(map(os.path.exists, ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg"))) and find_spec("torch")):
        return True
    from gec_hub.models.sharding import best_device

    return best_device().type == "cpu"


def uses_onnx(folder: Path, device: object, precision: Precision) -> bool:
    return precision != "bf16" and (folder / GRAPH_FILE).is_file() and _on_cpu(device)


def load(
    folder: str, device: Any = None, precision: Precision | None = None, shard: bool = False, **options: Any
) -> Predictor:
    record = read_config(folder)
    family, precision = (
        record["model_type"].removeprefix("gec-"),
        precision or record.get("precision", "auto"),
    )
    if family in PREDICTORS and uses_onnx(Path(folder), device, precision):
        from gec_hub.models.onnx import network

        kind = import_module(PREDICTORS[family]).PREDICTOR
        predictor = network.load(
            kind, Path(folder), record, "fp32" if precision == "fp32" else "int8", options
        )
        if shard:
            from gec_hub.models.sharding import join_processes

            join_processes()
        predictor.shard = shard
        return predictor
    if family in PREDICTORS and precision in ("auto", "int8") and _on_cpu(device):
        logger.info("%s runs in torch; after `gec-hub export` it starts and runs faster without", folder)
    trainable = get_family(family)
    from gec_hub.models import saving

    return saving.load(trainable, folder, device=device, precision=precision, shard=shard, **options).system
