"""The manual's pages, and their blocks of commands and code."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "leaderboard/README.md", *sorted(ROOT.glob("docs/**/*.md"))]


BLOCK = re.compile(r"^(<!-- not run: \S[^\n]*-->\n+)?```(sh|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


class Step(NamedTuple):
    """A Python block as text, or a `gec-hub` command as its words. A "not run" comment excuses a block."""

    content: str | list[str]
    excused: bool


class Page(NamedTuple):
    path: Path
    text: str

    def steps(self):
        for excuse, language, block in BLOCK.findall(self.text):
            if language == "python":
                yield Step(block, bool(excuse))
                continue
            for line in block.replace("\\\n", " ").splitlines():
                if match := re.search(r"(?:^gec-hub|-m gec_hub) (.*)", line):
                    yield Step(shlex.split(re.sub(r" \[--.*?\]", "", match[1]), comments=True), bool(excuse))

    def files(self):
        """The further inputs that it asks for, each as a name and a file of the bundled sample."""
        return re.findall(r"<!-- file: (\S+) = (\S+) -->", self.text)


@pytest.fixture(params=PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def page(request):
    return Page(request.param, request.param.read_text("utf-8"))
