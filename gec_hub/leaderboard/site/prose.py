"""The organiser's Markdown as HTML. Raw HTML stays text, and nothing is loaded from elsewhere."""

from functools import cache

from jinja2.utils import urlize
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_PAGE_LEVELS = 2
"""The page's own headings, below which the text's headings go."""


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("js-default").disable("image")


def _link_addresses(inline: list[Token]) -> None:
    """Bare web and mail addresses become links, unless they are part of one."""
    in_link = False
    for token in inline:
        in_link = token.type == "link_open" or (in_link and token.type != "link_close")
        if token.type == "text" and not in_link:
            token.type, token.content = "html_inline", urlize(token.content)


def prose(text: str) -> Markup:
    parser = _parser()
    tokens = parser.parse(text)
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = f"h{min(int(token.tag[1]) + _PAGE_LEVELS, 6)}"
        _link_addresses(token.children or [])
    return Markup(parser.renderer.render(tokens, parser.options, {}))
