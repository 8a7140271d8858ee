import io
import zipfile

import pytest

from gec_hub.leaderboard import init, submit

SOURCES = ["She have two cat .", "We likes tea .", "It is a well day ."]
GOLD = """\
S She have two cat .
A 1 2|||SVA|||has|||REQUIRED|||-NONE-|||0
A 3 4|||Nn|||cats|||REQUIRED|||-NONE-|||0

S We likes tea .
A 1 2|||SVA|||like|||REQUIRED|||-NONE-|||0

S It is a well day .
A 3 4|||Wci|||splendiferous|||REQUIRED|||-NONE-|||0
"""
OUTPUTS = {
    "copy": SOURCES,
    "half": ["She has two cat .", "We like tea .", "It is a well day ."],
    "wild": ["She has two cats .", "We likes coffee .", "It is a well day ."],
    "short": SOURCES[:2],
}


@pytest.fixture
def output(write):
    """The path of one of the outputs above. `half` has P 1 and R 0.5, and `wild` has P 2/3 and R 0.5."""
    return lambda name: write(f"outputs/{name}.txt", "\n".join(OUTPUTS[name]) + "\n")


@pytest.fixture
def gold(write):
    return write("gold.m2", GOLD)


@pytest.fixture
def new_task(tmp_path, gold):
    """Start a three-sentence M² task and return its folder."""
    return lambda **options: init(tmp_path / "task", gold=gold, **{"metrics": ["m2"]} | options).folder


@pytest.fixture
def edit():
    def edit(path, old, new):
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    return edit


@pytest.fixture
def zipped(write):
    def zipped(name, members, method=zipfile.ZIP_DEFLATED):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", method) as archive:
            for member, content in members.items():
                archive.writestr(member, content)
        return write(name, data.getvalue())

    return zipped


@pytest.fixture
def contents():
    """Every file under a folder, by relative path."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture
def task(new_task, output):
    folder = new_task()
    for name in ("half", "wild"):
        submit(folder, output(name), team=name)
    return folder


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"
