"""The thin modules that `evaluate.load` finds, and putting them where it looks."""

import hashlib
import os
from pathlib import Path

from gec_hub.formats.atomic import write_atomic
from gec_hub.metrics.registry import METRICS

DETECTION_UNITS = {"token": "detection", "sentence": "sentence_detection", "cged": "cged"}
"""The metrics that `gec_detection` chooses among."""

MODULES = {
    f"gec_{name}": name for name in METRICS if name == "detection" or name not in DETECTION_UNITS.values()
}

# The loader takes the first Metric subclass that it sees in the module, so the base is not imported by name.
# For an import that is not indented, it would tell users to install that name from PyPI.
_SOURCE = '''"""The `{metric}` metric of gec_hub, for `evaluate.load`."""

try:
    from gec_hub.hub import evaluate_metric
except ModuleNotFoundError as error:
    raise ImportError("this metric needs gec_hub; install it from its repository or wheel") from error


class {class_name}(evaluate_metric.GecMetric):
    metric = "{metric}"
'''

_PAGE = """<!doctype html>
<meta charset="utf-8">
<title>{name}</title>
<p>{name} is a metric of gec_hub, for <code>evaluate.load</code>. <a href="README.md">Its card</a> says more.
"""


def module_source(name: str) -> str:
    return _SOURCE.format(metric=MODULES[name], class_name=name.title().replace("_", ""))


def space_files(name: str) -> dict[str, str]:
    """What a metric's folder holds beside its card. The page makes it a static Space."""
    return {f"{name}.py": module_source(name), "index.html": _PAGE.format(name=name)}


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
