"""The manual's pages, and their blocks of commands and code."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "leaderboard/README.md", *sorted(ROOT.glob("docs/*.md"))]


class Page(NamedTuple):
    path: Path
    text: str

    def steps(self):
        """Each Python block as text, and each `gec-hub` command as its words."""
        for language, block in re.findall(r"^```(sh|python)\n(.*?)^```", self.text, re.DOTALL | re.MULTILINE):
            if language == "python":
                yield block
                continue
            for line in block.replace("\\\n", " ").splitlines():
                if match := re.search(r"(?:^gec-hub|-m gec_hub) (.*)", line):
                    yield shlex.split(re.sub(r" \[--.*?\]", "", match[1]), comments=True)


@pytest.fixture(params=PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def page(request):
    return Page(request.param, request.param.read_text("utf-8"))
