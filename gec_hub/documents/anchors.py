"""Links to headings. A heading's text is its address, so one that is linked to must not change."""

import re
from urllib.parse import unquote

_FRAGMENT = re.compile(
    r"""(?:\]\(|\]:[ \t]*|href=["'])[^\s#()"']{0,500}\#([^\s)"'>]+)|\[\[[^\]\#\n]{0,200}\#([^\]|\n]{1,200})"""
)


def anchor(heading: str) -> str:
    """Only letters and digits count, since each site generator has its own rules for the rest."""
    return "".join(filter(str.isalnum, heading.casefold()))


def linked_anchors(text: str) -> set[str]:
    """The anchors that a text links to, on any page. A repeated heading's is numbered, as in `#usage-1`."""
    fragments = {unquote(address or name) for address, name in _FRAGMENT.findall(text)} if "#" in text else ()
    return {anchor(form) for fragment in fragments for form in (fragment, re.sub(r"[-_]\d+$", "", fragment))}
