"""The thin modules that `evaluate.load` finds, and putting them where it looks."""

import hashlib
import os
from pathlib import Path

from gec_hub.formats.atomic import write_atomic

MODULES = {
    "gec_m2": "m2",
    "gec_errant": "errant",
    "gec_gleu": "gleu",
    "gec_char_f": "char_f",
    "gec_detection": "detection",
}

# The loader takes the first Metric subclass that it sees in the module, so the base is not imported by name.
_SOURCE = '''"""The `{metric}` metric of gec_hub, for `evaluate.load`."""

from gec_hub.hub import evaluate_metric


class {class_name}(evaluate_metric.GecMetric):
    metric = "{metric}"
'''


def module_source(name: str) -> str:
    return _SOURCE.format(metric=MODULES[name], class_name=name.title().replace("_", ""))


def _modules_cache() -> Path:
    """`evaluate.config.HF_MODULES_CACHE`, without the seconds that importing evaluate takes."""
    home = os.environ.get("HF_HOME", Path(os.environ.get("XDG_CACHE_HOME", "~/.cache"), "huggingface"))
    return Path(os.environ.get("HF_MODULES_CACHE", Path(home, "modules").expanduser()))


def register() -> dict[str, Path]:
    """Write each module into evaluate's cache, where a bare name is looked up once the Hub has none."""
    paths = {}
    for name in MODULES:
        source, package = module_source(name), _modules_cache() / "evaluate_modules"
        folder = (
            package / "metrics" / f"evaluate-metric--{name}" / hashlib.sha256(source.encode()).hexdigest()
        )
        paths[name] = folder / f"{name}.py"
        write_atomic(paths[name], source)
        for parent in (package, *folder.parents[:2], folder):
            (parent / "__init__.py").touch()
    return paths
