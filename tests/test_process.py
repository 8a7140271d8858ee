"""The command in a process whose surroundings are broken."""

import os
import subprocess
import sys

import pytest

from gec_hub.core.jit import kernel


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and /dev/full")
@pytest.mark.parametrize(
    ("redirection", "status", "message"),
    [(">&- <&-", 0, ""), (">/dev/full", 1, "gec-hub data: [Errno 28] No space left on device\n")],
)
def test_standard_output_that_cannot_be_written(redirection, status, message):
    command = f'"$0" -m gec_hub data list {redirection}'
    done = subprocess.run(
        ["sh", "-c", command, sys.executable], capture_output=True, text=True, env=os.environ
    )
    assert (done.returncode, done.stderr) == (status, message)


def double(number):
    return 2 * number


@pytest.mark.parametrize("damaged", ["*.nbi", "*.nbc"])
def test_a_compiled_cache_that_was_cut_short_is_rebuilt(tmp_path, monkeypatch, damaged):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    assert kernel("a test")(double)(2) == 4
    (file,) = tmp_path.rglob(damaged)
    file.write_bytes(file.read_bytes()[:100])
    assert kernel("a test")(double)(3) == 6
    assert file.stat().st_size > 100
