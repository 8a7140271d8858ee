"""Print docs/api.md from the public names' signatures and docstrings: `make api`."""

import inspect
import re
from collections.abc import Iterator
from textwrap import dedent, fill
from types import ModuleType

import gec_hub

OPENING = """# The Python API

<!-- Made by `make api` from the docstrings. Edit those, not this page. -->

Import these names from `gec_hub`. Anything else in the package may change in any release. A name that needs
an [extra](models.md#installing) says so when it is first used.
"""
_WIDTH = 110


def signature(name: str, thing: object) -> str:
    """Without the modules of its types, and on several lines if it is long."""
    found = inspect.signature(thing)  # type: ignore[arg-type]
    parts = [str(one) for one in found.parameters.values() if one.name not in ("self", "cls")]
    keywords = [one for one in found.parameters.values() if one.kind is one.KEYWORD_ONLY]
    if keywords and not any(re.match(r"\*\w", part) for part in parts):
        parts.insert(parts.index(str(keywords[0])), "*")
    returns = "" if inspect.isclass(thing) else str(found.replace(parameters=()))[2:]
    parts, returns = [plain(part) for part in parts], plain(returns)
    line = f"{name}({', '.join(parts)}){returns}"
    return (
        line
        if len(line) <= _WIDTH
        else "".join([f"{name}(\n", *(f"    {p},\n" for p in parts), f"){returns}"])
    )


def plain(text: str) -> str:
    text = text.replace("str | os.PathLike[str]", "StrPath").replace("mappingproxy({})", "{}")
    return re.sub(r"\b(?:collections\.abc|typing|pathlib|os|gec_hub)(?:\.[a-z_]\w*)*\.(?=[A-Z])", "", text)


def prose(thing: object) -> Iterator[str]:
    """The docstring's paragraphs, with its `Args` as a table."""
    for paragraph in (inspect.getdoc(thing) or "").split("\n\n"):
        title, _, body = paragraph.partition("\n")
        if title == "Args:":
            rows = (" ".join(row.split()).partition(": ") for row in re.split(r"\n(?=\S)", dedent(body)))
            cells = (f"| `{name}` | {text.replace('|', '&#124;')} |" for name, _, text in rows)
            yield "\n".join(["| Parameter | Meaning |", "| --- | --- |", *cells])
        elif title in ("Returns:", "Raises:"):
            yield f"{title} {' '.join(body.split())}"
        elif paragraph:
            yield paragraph


def summary(thing: object) -> str:
    return " ".join(next(prose(thing), "").split())


def heading(name: str) -> str:
    """`score` and `Score` must not share an anchor."""
    return f"class {name}" if name[0].isupper() else name


def section(name: str, thing: object) -> Iterator[str]:
    yield f"## {heading(name)}"
    if isinstance(thing, ModuleType):
        yield from prose(thing)
        members = {member: getattr(thing, member) for member in thing.__all__}
        rows = (
            f"| `{member}` | {summary(one) if callable(one) else 'A constant.'} |"
            for member, one in members.items()
        )
        yield "\n".join(["| Name | What it is |", "| --- | --- |", *rows])
        return
    if not (
        inspect.isclass(thing) and (issubclass(thing, Exception) or getattr(thing, "_is_protocol", False))
    ):
        yield f"```text\n{signature(name, thing)}\n```"
    yield from prose(thing)
    for member, method in vars(thing).items() if inspect.isclass(thing) else ():
        if member[0] != "_" and inspect.isroutine(method) and inspect.getdoc(method):
            shown = getattr(thing, member)
            if callable(shown):
                yield f"### {name}.{member}"
                yield f"```text\n{signature(member, shown)}\n```"
                yield from prose(shown)


def page() -> str:
    public = {name: getattr(gec_hub, name) for name in gec_hub.__all__ if name != "__version__"}
    order = sorted(public, key=lambda name: (isinstance(public[name], ModuleType), name[0].isupper(), name))
    index = fill(
        ", ".join(f"[{name}](#{heading(name).lower().replace(' ', '-')})" for name in order),
        _WIDTH,
        break_on_hyphens=False,
    )
    parts = (part for name in order for part in section(name, public[name]))
    return "\n\n".join([f"{OPENING}\n{index}.", *parts])


if __name__ == "__main__":
    print(page())
