import csv

import pytest


@pytest.fixture(scope="session")
def golden(shared):
    """The rows of one of the official tools' tables."""

    def rows(path):
        with (shared / path).open(encoding="utf-8") as table:
            return list(csv.DictReader(table, delimiter="\t"))

    return rows


@pytest.fixture
def m2():
    """An M2 block from a source and edits written as (start, end, correction[, type[, annotator]])."""

    def block(source, *edits):
        lines = [f"S {source}"]
        for start, end, correction, *rest in edits:
            kind, annotator = (*rest, *("X", 0)[len(rest) :])
            lines.append(f"A {start} {end}|||{kind}|||{correction}|||REQUIRED|||-NONE-|||{annotator}")
        return "\n".join(lines) + "\n\n"

    return block
