import tarfile
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def unpack():
    """Unpacks one tiny system of each kind, as 0.2.0 saved it. The adapter's base is the folder `base`."""

    def into(folder):
        with tarfile.open(Path(__file__).with_name("saved-0.2.0.tar.xz")) as archive:
            archive.extractall(folder, filter="data")
        return folder

    return into
