"""Blocks of another language inside a page: a template engine's code, and TeX's displayed maths."""

import re
from collections.abc import Iterator

from gec_hub.documents.syntaxes.base import blank

_CODE_TAGS = r"highlight|raw|verbatim|comment|capture|macro|code\w*|math\w*|katex|mermaid|javascript|style\w*"
_OPENING = re.compile(
    rf"""
    ^[ \t>]*(?:
        (?P<fence>```+(?!.*`)|~~~+)
        | \\begin\{{(?P<environment>[\w*]+)\}}
        | (?P<maths>\$\$|\\\[)[ \t\r]*$
        | \{{%-?\s*(?P<liquid>{_CODE_TAGS})\b
        | \{{\{{[<%]\s*(?P<hugo>{_CODE_TAGS})\b
        | (?P<script><%(?!.*%>))
    )""",
    re.MULTILINE | re.VERBOSE,
)
_CLOSING = {
    "fence": r"(?m)^[ \t>]*{}.*|\Z",
    "environment": r"\\end\{{{}\}}",
    "maths": r"\$\$|\\\]",
    "liquid": r"\{{%-?\s*end{}\s*-?%\}}",
    "hugo": r"\{{\{{[<%]\s*/\s*{}\s*[>%]\}}\}}",
    "script": "%>",
}
_TAG_LINE = re.compile(r"^[ \t]*(?:\{%.*%\}|\{\{[<%].*[>%]\}\}|<%.*%>|:::.*)(?=[ \t\r]*$)", re.MULTILINE)
_TWO_TAGS = re.compile(r"(?:%\}|[>%]\}\}|%>)\s*\S")


def blocks(text: str) -> Iterator[tuple[int, int | None]]:
    """Where each block outside fenced code starts, and where it ends if it does."""
    position, endless = 0, set()
    while opening := _OPENING.search(text, position):
        kind, position = str(opening.lastgroup), opening.end()
        pattern = _CLOSING[kind].format(re.escape(opening[kind]))
        closing = None if pattern in endless else re.compile(pattern).search(text, position)
        if closing:
            position = closing.end()
        else:
            endless.add(pattern)
        if kind != "fence":
            yield opening.start(), position if closing else None


def without_templates(text: str) -> str:
    """The text with those blocks blanked out, and every line that holds only a tag."""
    pieces, position = [], 0
    for start, end in blocks(text):
        if end is not None:
            pieces += [text[position:start], blank(text[start:end])]
            position = end
    text = "".join(pieces) + text[position:]
    return _TAG_LINE.sub(lambda line: line[0] if _TWO_TAGS.search(line[0]) else blank(line[0]), text)
