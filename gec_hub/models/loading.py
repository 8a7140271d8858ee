"""Opening a saved model of any family."""

from typing import Any

from gec_hub.models import get_family
from gec_hub.models.locate import read_config
from gec_hub.models.predictor import Predictor
from gec_hub.models.spec import Precision


def load(
    folder: str, device: Any = None, precision: Precision | None = None, shard: bool = False, **options: Any
) -> Predictor:
    kind = get_family(read_config(folder)["model_type"].removeprefix("gec-"))
    from gec_hub.models import saving

    return saving.load(kind, folder, device=device, precision=precision, shard=shard, **options).system
