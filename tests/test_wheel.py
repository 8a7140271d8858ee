"""The built wheel, used outside the checkout from a folder that cannot be written to."""

import json
import os
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import pytest

import gec_hub
from gec_hub.core import MissingExtraError
from gec_hub.core.extras import EXTRAS, naming_extras
from gec_hub.sample import FOLDER

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    out = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", out, ROOT], check=True)
    (path,) = out.glob("*.whl")
    return zipfile.ZipFile(path)


@pytest.fixture(scope="module")
def python(wheel, tmp_path_factory):
    """Run Python with the wheel and the dependencies, but without the checkout's editable install."""
    site, home = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("home")
    wheel.extractall(site)
    # Permissions do not stop root, but a file in a cache folder's place does.
    for package in site.rglob("__init__.py"):
        (package.parent / "__pycache__").touch()
    paths = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    environment = os.environ | {"PYTHONPATH": paths, "XDG_CACHE_HOME": str(home), "HF_HOME": str(home / "hf")}

    def run(*arguments, **variables):
        command = [sys.executable, "-S", *map(str, arguments)]
        done = subprocess.run(command, cwd=home, env=environment | variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    assert run("-c", "import gec_hub; print(gec_hub.__file__)").stdout.startswith(str(site))
    return run


def test_the_wheel_is_exactly_the_package(wheel):
    packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    files = (
        path for path in (ROOT / "gec_hub").rglob("*") if path.is_file() and "__pycache__" not in path.parts
    )
    assert packed == {path.relative_to(ROOT).as_posix() for path in files}


def test_the_licences_cover_every_shipped_model(wheel):
    (notice,) = (wheel.read(name).decode() for name in wheel.namelist() if name.endswith("licenses/NOTICE"))
    for config in (ROOT / "gec_hub/weights").glob("tagger-*/config.json"):
        assert config.parent.name in notice and json.loads(config.read_bytes())["base_model"] in notice


def test_each_extras_packages_are_named_when_missing():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert extras["all"] == [f"gec_hub[{','.join(EXTRAS)}]"]
    for extra in EXTRAS:
        for requirement in extras[extra]:
            module = requirement.partition(">")[0].replace("scikit-learn", "sklearn").replace("-", "_")
            with pytest.raises(MissingExtraError, match=rf"gec_hub\[{extra}\]"), naming_extras():
                raise ModuleNotFoundError(name=f"{module}.inner")


def test_the_demo_and_evaluate_work(python):
    first = python("-m", "gec_hub", "demo", "--json", "--no-model")
    *results, last = map(json.loads, first.stdout.splitlines())
    assert "Compiling the M² scorer" in first.stderr
    assert {result["task"] for result in results} == {"sample-en", "sample-zh", "sample-ja"}
    careful = gec_hub.score(FOLDER / "en/systems/careful.txt", gold=FOLDER / "en/gold.m2")
    assert results[0]["scores"]["m2"]["value"] == careful.main.value
    assert "careful" in Path(last["site"]).read_text()

    python("-m", "gec_hub", "register")
    script = (
        "import evaluate, logging; logging.basicConfig(level='INFO'); metric = evaluate.load('gec_m2');"
        "print(metric.compute(sources=['a x'], predictions=['a b'], references=['a b'])['tp'])"
    )
    second = python("-c", script)
    assert second.stdout == "1\n" and "Compiling" not in second.stderr


def test_scoring_works_with_nowhere_to_cache(python):
    call = "gec_hub.score(['ab'], sources=['xx'], references=['ac'], metric='char_f')"
    assert (
        python("-c", f"import gec_hub; print({call}.main.value)", XDG_CACHE_HOME=os.devnull).stdout == "0.5\n"
    )
