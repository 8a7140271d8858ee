"""Fixtures for every test. Unless they ask, tests reach neither the network nor the user's caches."""

import io
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from gec_hub.cli import main

# pytest-xdist's workers inherit the changed environment, so the original travels in it.
os.environ.setdefault(
    "GEC_HUB_USERS_HF", json.dumps({name: os.environ.get(name) for name in ("HF_HOME", "HF_HUB_OFFLINE")})
)
_HOME = tempfile.TemporaryDirectory(prefix="gec-hub-tests-")
os.environ.update(
    HF_HOME=_HOME.name,
    HF_HUB_OFFLINE="1",
    HF_EVALUATE_OFFLINE="1",
    OMP_NUM_THREADS="1",
    TOKENIZERS_PARALLELISM="false",
)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder that holds the real corpora (`data/`) and the official tools' results (`golden/`)."""
    if not os.environ.get("GEC_HUB_TEST_DATA"):
        pytest.skip("needs real corpora: set GEC_HUB_TEST_DATA")
    return Path(os.environ["GEC_HUB_TEST_DATA"]).resolve()


@pytest.fixture
def users_environment():
    """For a process that may reach the Hub, and use the user's cache of it."""
    merged = os.environ | json.loads(os.environ["GEC_HUB_USERS_HF"])
    return {name: value for name, value in merged.items() if value is not None}


@pytest.fixture(params=[True, False], ids=["cpu with bf16", "cpu without bf16"])
def bf16_cpu(request, monkeypatch):
    """Run the test as on each kind of CPU, whichever this is. torch emulates bf16 where it is missing."""
    import torch

    claimed = {**torch.cpu.get_capabilities(), "avx512_bf16": request.param, "amx_bf16": False}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: claimed)
    monkeypatch.setenv("ACCELERATE_USE_CPU", "1")
    return request.param


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run `gec-hub` in this process: `cli("score", path, stdin="text")`."""

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Write text or bytes, exactly as given, to a file in the test's folder and return its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
